import { prepareAwsRequest } from '../actions/aws/check.ts';
import { assertOriginAllowed } from '../actions/http/guard.ts';
import { renderHttpRequest } from '../actions/http/request.ts';
import { renderScript, renderSelection } from '../actions/ssm/request.ts';
import type { JsonObject } from '../core/json.ts';
import type { HttpConnection } from '../definition/schema/connection.ts';
import type { StepOf } from '../definition/schema/steps.ts';
import { referencesOf, sourcesOf } from '../definition/sources.ts';
import { failureFrom } from '../engine/results.ts';
import type { Outcome, Task } from '../engine/task.ts';
import { renderText, type Scope } from '../expression/index.ts';
import { awsReply, commandReply, httpReply } from './replies.ts';

const UNKNOWN_ORIGIN = 'https://connection.invalid';

/** Renders and checks a request as its action would, and answers it from the mock. */
export async function answerRequest(task: Task, mock: JsonObject | undefined): Promise<Outcome> {
  try {
    const reply = await prepare(task);
    // A poll that nothing describes passes at once, as it does in a test run.
    return task.isPoll && !mock ? { kind: 'rehearsed' } : reply(mock ?? {});
  } catch (error) {
    const failure = failureFrom(error);
    if (!failure) throw error;
    return failure;
  }
}

async function prepare({ step, scope, previousOutput }: Task): Promise<(mock: JsonObject) => Outcome> {
  if (step.type === 'http') {
    const { url } = renderHttpRequest(step, scope, standInConnection(step, scope));
    // Which origins the operator has listed is not known offline.
    assertOriginAllowed(url, true);
    return (mock) => httpReply(step, url.origin, mock);
  }
  if (step.type === 'aws') {
    await prepareAwsRequest(step, scope);
    return (mock) => awsReply(step, mock);
  }
  renderScript(step, scope);
  const selection = renderSelection(step, scope);
  const instances = 'ids' in selection ? selection.ids : [];
  return (mock) => commandReply(step, instances, mock, previousOutput);
}

/** It has every secret that the step names, and any full address lies under it. */
function standInConnection(step: StepOf<'http'>, scope: Scope): HttpConnection | undefined {
  if (step.connection === undefined) return undefined;
  const paths = sourcesOf(step).flatMap((source) => referencesOf(source).map(({ path }) => path));
  const secrets = Object.fromEntries(
    paths.flatMap(([root, name]) => (root === 'secrets' && name ? [[name, 'secret']] : [])),
  );
  const url = renderText(step.url, { ...scope, names: { ...scope.names, secrets } });
  const origin = /^https?:\/\/[^/?#]+/i.exec(url.trim())?.[0] ?? UNKNOWN_ORIGIN;
  return { type: 'http', base_url: origin, headers: {}, secrets, workers: 'open' };
}
