import { mapValues } from '../../src/core/json.ts';
import { definition } from '../../src/definition/schema/definition.ts';
import { waitingMember } from '../../src/engine/family.ts';
import { createWorld } from '../../src/simulation/world.ts';
import { msg } from '../../src/text/message.ts';
import { runCard } from '../../src/views/run/card.ts';
import { waitNotice } from '../../src/views/run/wait-notice.ts';

const ann = { kind: 'person', id: 'ann@example.com' } as const;
export const http = (name, more = {}) => ({
  name,
  type: 'http',
  url: `https://example.com/${name}`,
  ...more,
});
export const command = (name, more = {}) => ({
  name,
  type: 'command',
  connection: 'prod',
  instance: 'i-1',
  run: 'uptime',
  ...more,
});
export const gate = (more = {}) => ({ name: 'gate', type: 'approval', ...more });

export function begin(main, { others = {}, locale = 'en', ...start }: Record<string, unknown> = {}) {
  const definitions = mapValues({ main, ...(others as object) }, (written, name) =>
    definition.parse({ name, ...written }),
  );
  const world = createWorld({ definitions });
  const id = world.start({ runbook: 'main', startedBy: ann, ...start });
  const context = { locale: locale as 'en', now: world.now(), urlOf: () => '' };
  const waiting = () => waitingMember(world.family(id));
  return {
    world,
    id,
    context,
    card: () => runCard(world.family(id), context),
    notice() {
      const callers = waiting().run.header.id === id ? [] : [world.family(id)];
      return waitNotice({ ...waiting(), wait: waiting().run.wait, callers }, 'wait', context);
    },
    succeed: () => world.answer(world.tasks()[0], { kind: 'completed', output: {} }),
    fail: (output = {}) =>
      world.answer(world.tasks()[0], {
        kind: 'failed',
        error: msg('engine.assertion', { message: 'It broke.' }),
        output,
      }),
    act: (action, more = {}, on = id) =>
      world.submit(on, {
        type: 'act',
        action,
        actor: ann,
        role: 'admin',
        mayRun: true,
        surface: 'slack',
        ...more,
      }),
  };
}
