import { outcomeWithExtracts } from '../actions/extract.ts';
import { outcomeOf } from '../actions/http/outcome.ts';
import type { CommandStep } from '../actions/ssm/request.ts';
import { fleetOutcome, resultsIn } from '../actions/ssm/results.ts';
import { type Verdict, verdictOf } from '../actions/ssm/verdict.ts';
import { asText, isJsonObject, type JsonObject } from '../core/json.ts';
import type { StepOf } from '../definition/schema/steps.ts';
import type { Outcome } from '../engine/task.ts';
import { mockedFailure } from './mock-shapes.ts';

// A mock's body, stdout or response goes through the action's own judgement and extracts. Where the mock
// has none the output has none either, so that a step which reads it is told to add one.

export function httpReply(step: StepOf<'http'>, origin: string, mock: JsonObject): Outcome {
  const { status_code: status = 200, headers: written, body, ...rest } = mock;
  const headers = Object.fromEntries(
    Object.entries(isJsonObject(written) ? written : {}).map(([name, value]) => [
      name.toLowerCase(),
      asText(value),
    ]),
  );
  const head = { status: Number(status), headers };
  const reply = { end: 'answered', head, body: Buffer.from(asText(body ?? '')) } as const;
  const outcome = outcomeOf(reply, body === undefined ? { ...step, extract: {} } : step, origin, undefined);
  if (outcome.kind !== 'completed' && outcome.kind !== 'failed') return outcome;
  if (body === undefined) return overlaid(outcome, rest, 'body');
  return overlaid(outcome, typeof body === 'string' ? rest : { body, ...rest });
}

export function awsReply({ extract }: StepOf<'aws'>, mock: JsonObject): Outcome {
  const { response } = mock;
  const output = { truncated: false };
  return overlaid(outcomeWithExtracts(output, response === undefined ? {} : extract, response ?? null), mock);
}

/**
 * With `targets`, the mock's `results` has one mock for each instance; without that, they all answer alike.
 * `instances` is empty for tags, which nothing offline can resolve.
 */
export function commandReply(
  step: CommandStep,
  instances: readonly string[],
  mock: JsonObject,
  previousOutput: JsonObject | undefined,
): Outcome {
  if (!step.targets) return instanceReply(step, String(instances[0]), mock);
  const earlier = resultsIn(previousOutput);
  const fleet = earlier.length > 0 ? earlier.map(({ instance }) => String(instance)) : instances;
  const mocks = mocksByInstance(fleet, mock);
  // A retry goes to the instances of the first attempt, whatever a later mock names.
  const left = earlier.filter(({ status }) => status !== 'completed').map(({ instance }) => String(instance));
  const hosts = (earlier.length > 0 ? left : [...mocks.keys()]).map((instance) => ({
    instance,
    platform: 'unix' as const,
  }));

  const verdicts = new Map<string, Verdict>();
  for (const [index, { instance }] of hosts.entries()) {
    const failures = [...verdicts.values()].filter(({ kind }) => kind === 'failed').length;
    if (index % step.max_concurrency === 0 && failures > step.max_errors) break;
    verdicts.set(instance, instanceReply(step, instance, mocks.get(instance) ?? {}));
  }
  const outcome = fleetOutcome(hosts, verdicts, earlier, step.max_errors);
  const error = mockedFailure(mock);
  return error ? { ...outcome, kind: 'failed', error } : outcome;
}

/** An entry of `results` is for the `instance` that it names, or else for the one in its place. */
function mocksByInstance(fleet: readonly string[], mock: JsonObject): Map<string, JsonObject> {
  const listed = resultsIn(mock);
  if (listed.length === 0) return new Map((fleet.length > 0 ? fleet : [madeUpId(0)]).map((id) => [id, mock]));
  const mocks = new Map(fleet.map((id): [string, JsonObject] => [id, {}]));
  for (const [index, each] of listed.entries())
    mocks.set(asText(each.instance ?? fleet[index] ?? madeUpId(index)), each);
  return mocks;
}

function madeUpId(index: number): string {
  return `i-${String(index).padStart(17, '0')}`;
}

function instanceReply(step: CommandStep, instance: string, mock: JsonObject): Verdict {
  const { exit_code: code = step.ok_exit_codes[0], stdout, stderr = '', ...rest } = mock;
  const invocation = {
    ResponseCode: Number(code),
    StandardOutputContent: asText(stdout ?? ''),
    StandardErrorContent: asText(stderr),
  };
  const judged = stdout === undefined ? { ...step, extract: {} } : step;
  const verdict = verdictOf({ kind: 'exited', invocation }, judged, instance);
  if (!verdict) throw new Error('A command that has exited always has a verdict.');
  return overlaid(verdict, rest, stdout === undefined ? 'stdout' : undefined);
}

/** What the mock says outright wins over what was worked out from it. */
function overlaid(verdict: Verdict, mock: JsonObject, absent?: string): Verdict {
  const fields = Object.entries({ ...verdict.output, ...mock });
  const output = Object.fromEntries(fields.filter(([name]) => name !== absent && name !== 'fail'));
  const error = mockedFailure(mock);
  return error ? { kind: 'failed', error, output } : { ...verdict, output };
}
