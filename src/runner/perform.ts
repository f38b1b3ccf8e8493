import type { ActionContext } from '../actions/action.ts';
import type { Outcome, Task } from '../engine/task.ts';
import { renderText } from '../expression/index.ts';
import { msg } from '../text/message.ts';
import type { Runtime } from './runtime.ts';

type Perform = (controls: Omit<ActionContext<undefined>, 'connection'>) => Promise<Outcome>;

/** Joins a task to its action and its connection as that is now. It may wait out an outage, and sends nothing. */
export async function prepare(
  { actions, catalog, store }: Runtime,
  project: string,
  task: Task,
): Promise<Perform> {
  const { step } = task;
  if (step.type === 'http' && step.connection === undefined) {
    return (controls) => actions.http({ ...task, step }, { ...controls, connection: undefined });
  }
  const name = renderText(step.connection ?? '', task.scope);
  const connection = await store.persist(() => catalog.connection(project, name));
  if (step.type === 'http') {
    if (connection?.type === 'http')
      return (controls) => actions.http({ ...task, step }, { ...controls, connection });
  } else if (connection?.type === 'aws') {
    return step.type === 'aws'
      ? (controls) => actions.aws({ ...task, step }, { ...controls, connection })
      : (controls) => actions.ssm({ ...task, step }, { ...controls, connection });
  }
  return async () => withoutConnection(task, name);
}

function withoutConnection({ step, resumed, rehearsal, previousOutput }: Task, name: string): Outcome {
  const reason = msg('engine.connectionMissing', { name, type: step.type === 'http' ? 'http' : 'aws' });
  if (step.type === 'http' || step.type === 'aws') return { kind: 'failed', error: reason, permanent: true };
  // Or the next retry would forget the instances on which the command has already worked.
  const output = step.targets && previousOutput;
  return resumed && !rehearsal
    ? { kind: 'unknown', error: msg('ssm.cannotReattach', { reason }), output }
    : { kind: 'failed', error: reason, output, permanent: true };
}
