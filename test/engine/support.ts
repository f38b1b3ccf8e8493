import { expect } from 'vitest';
import { Refusal } from '../../src/core/refusal.ts';
import { checkDefinition } from '../../src/definition/check.ts';
import { readDocument } from '../../src/definition/read.ts';
import type { Definition } from '../../src/definition/schema/definition.ts';
import type { Act, Participant } from '../../src/engine/events.ts';
import { waitingMember } from '../../src/engine/family.ts';
import { stateOf } from '../../src/engine/run-state.ts';
import type { ActionName } from '../../src/engine/step-state.ts';
import type { Outcome } from '../../src/engine/task.ts';
import { createWorld, type Start, type WorldOptions } from '../../src/simulation/world.ts';
import { type Message, msg } from '../../src/text/message.ts';
import { translate } from '../../src/text/translate.ts';

const person = (name: string, role: Participant['role']): Participant => ({
  actor: { kind: 'person', id: `${name}@example.com` },
  role,
  mayRun: role !== 'viewer',
});
export const admin = person('admin', 'admin');
export const lead = person('lead', 'editor');
/** Starts every run. */
export const editor = person('editor', 'editor');
export const worker = person('worker', 'worker');
export const viewer = person('viewer', 'viewer');
export const program: Participant = { actor: { kind: 'program', id: 'ci' }, role: 'admin', mayRun: true };

// The fields of a step of each kind, to go inside `{ name: …, }`.
export const GET = 'type: http, url: "https://example.com/"';
export const POST = `${GET}, method: POST`;
export const COMMAND = 'type: command, connection: prod, instance: i-0123456789abcdef0, run: uptime';
export const REBOOT = 'type: aws, connection: prod, action: "rds:RebootDBInstance"';
export const DESCRIBE = 'type: aws, connection: prod, action: "rds:DescribeDBInstances"';

export const BOOM = msg('engine.assertion', { message: 'boom' });
export const STOPPED: Outcome = { kind: 'stopped', mayBeRunning: false };

export const english = (message?: Message) => message && translate(message, 'en');

export function checked(value): Definition {
  const { definition, problems } = checkDefinition(
    { name: 'Test', ...value },
    { maxCommandTimeoutSeconds: 300 },
  );
  if (definition) return definition;
  throw new Error(problems.map(({ path, message }) => `${path.join('.')}: ${english(message)}`).join('\n'));
}

/** A runbook in YAML. A list alone is its steps. */
export function runbook(yaml: string) {
  const { value } = readDocument(yaml);
  return checked(Array.isArray(value) ? { steps: value } : value);
}

export const withoutUndefined = (value) =>
  JSON.parse(JSON.stringify(value, (_, member) => (member instanceof Map ? [...member] : member)));

export function refusalOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return `${error.kind}: ${error.message}`;
    throw error;
  }
  return 'not refused';
}

export function actOf(action: ActionName, who: Participant, more: Partial<Act> = {}): Act {
  return { type: 'act', action, surface: 'api', ...who, ...more };
}

type Options = Partial<Start & WorldOptions> & { callees?: Record<string, string> };

/** Starts a runbook, and checks at every entry that the stored journal folds to what was decided. */
export function start(yaml: string, { callees = {}, ...options }: Options = {}) {
  const sources = Object.entries({ main: yaml, ...callees });
  const definitions = Object.fromEntries(sources.map(([slug, source]) => [slug, runbook(source)]));
  /** The step of each request, in the order in which they were claimed or taken over. */
  const sent: string[] = [];
  const world = createWorld({
    definitions,
    observe({ run, entry }, stored) {
      expect(withoutUndefined(stored)).toEqual(withoutUndefined(run));
      if (entry.changes.some(({ type }) => type === 'request_claimed' || type === 'request_taken_over'))
        sent.push(run.request!.step);
    },
    ...options,
  });
  const { mode, inputs, unattended } = options;
  const id = world.start({ runbook: 'main', startedBy: editor.actor, mode, inputs, unattended });

  const task = (step?: string) => {
    const found = world.tasks().find(({ request }) => step === undefined || request.step === step);
    if (!found) throw new Error(`No request of ${step ?? 'any step'} is in flight.`);
    return found;
  };
  const step = (name: string) => stateOf(world.run(id), name);
  const answer = (outcome: Outcome, name?: string) => world.answer(task(name), outcome);
  const act = (action: ActionName, who = editor, more: Partial<Act> = {}) => {
    const waiting = action === 'cancel' ? undefined : waitingMember(world.family(id));
    world.submit(waiting?.run.header.id ?? id, actOf(action, who, more));
  };
  return {
    world,
    id,
    sent,
    task,
    step,
    answer,
    act,
    get state() {
      return world.run(id);
    },
    get status() {
      return world.run(id).status;
    },
    statuses: (...names: string[]) => names.map((name) => step(name).status),
    error: (name: string) => english(step(name).error),
    changes: (type: string, of = id): any[] =>
      world.journal(of).flatMap(({ changes }) => changes.filter((change) => change.type === type)),
    ok: (output = {}, name?: string) => answer({ kind: 'completed', output }, name),
    fail: (name?: string, output?) => answer({ kind: 'failed', error: BOOM, output }, name),
    crash: (name?: string) => world.crash(task(name)),
    refused: (...args: Parameters<typeof act>) => refusalOf(() => act(...args)),
    pass: (seconds: number) => world.advanceTo(world.now() + seconds * 1000),
    /** Cancels the newest child by itself, as a person can. */
    cancelChild: () => world.submit(world.runs().at(-1)!.header.id, actOf('cancel', worker)),
    finish(output = {}) {
      while (world.tasks().length > 0) answer({ kind: 'completed', output });
    },
  };
}

export function times(count: number, work: (index: number) => unknown) {
  return Array.from({ length: count }, (_, index) => work(index));
}
