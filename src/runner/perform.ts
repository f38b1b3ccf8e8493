import type { ActionContext } from '../actions/action.ts';
import { Refusal } from '../core/refusal.ts';
import type { Outcome, Task } from '../engine/task.ts';
import { renderText } from '../expression/index.ts';
import { msg } from '../text/message.ts';
import type { Runtime } from './runtime.ts';

/** Hands a task to its action, with its connection as that is now. */
export async function perform(
  { actions, catalog, store }: Runtime,
  project: string,
  task: Task,
  controls: Omit<ActionContext<undefined>, 'connection'>,
): Promise<Outcome> {
  const { step } = task;
  if (step.type === 'http' && step.connection === undefined) {
    return actions.http({ ...task, step }, { ...controls, connection: undefined });
  }
  const name = renderText(step.connection ?? '', task.scope);
  const connection = await store.persist(() => catalog.connection(project, name));
  if (step.type === 'http') {
    if (connection?.type === 'http') return actions.http({ ...task, step }, { ...controls, connection });
  } else if (connection?.type === 'aws') {
    const context = { ...controls, connection };
    return step.type === 'aws'
      ? actions.aws({ ...task, step }, context)
      : actions.ssm({ ...task, step }, context);
  }
  const reason = msg('engine.connectionMissing', { name, type: step.type === 'http' ? 'http' : 'aws' });
  throw new Refusal('not_found', reason);
}
