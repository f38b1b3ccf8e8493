import type { JsonObject } from '../../core/json.ts';
import type { Outcome } from '../../engine/task.ts';
import { type Message, msg } from '../../text/message.ts';
import { keepEnd } from '../../text/shorten.ts';
import { outcomeWithExtracts, parseJson } from '../extract.ts';
import type { Invocation } from './api.ts';
import type { Ending } from './command.ts';
import type { CommandStep } from './request.ts';
import { unwrap } from './wrapper.ts';

/** One instance's outcome. */
export type Verdict = Extract<Outcome, { kind: 'completed' | 'failed' | 'unknown' }>;

type Printed = { exit_code: number; stdout: string; stderr: string; truncated: boolean };

const STDOUT_LIMIT = 24_000;
const STDERR_LIMIT = 8000;
const CUT_MARK = /--(output|error) truncated--/;
const QUOTED_LENGTH = 300;

export const NOTHING_PRINTED: JsonObject = { exit_code: null, stdout: '', stderr: '', truncated: false };

export function verdictOf(ending: Ending, step: CommandStep, instance: string): Verdict | undefined {
  if (ending.kind === 'skipped') return undefined;
  if (ending.kind !== 'exited') {
    const { kind, error, invocation } = ending;
    return { kind, error, output: invocation && { ...printedBy(invocation), exit_code: null } };
  }
  const output = printedBy(ending.invocation);
  const error = exitError(output, step, instance);
  const hasExtracts = Object.keys(step.extract).length > 0;
  const data = hasExtracts ? parseJson(output.stdout.trim()) : null;
  if (data !== undefined) return outcomeWithExtracts(output, step.extract, data, error);
  if (error) return { kind: 'failed', error, output };
  const problem = isCut(output.stdout, STDOUT_LIMIT)
    ? msg('ssm.stdoutCut', { instance, limit: STDOUT_LIMIT })
    : msg('ssm.stdoutNotJson', { instance });
  return { kind: 'failed', error: problem, output, permanent: true };
}

function printedBy(invocation: Invocation): Printed {
  const { StandardOutputContent: stdout = '', StandardErrorContent: reported = '' } = invocation;
  const { exitCode, stderr } = unwrap(invocation.ResponseCode ?? -1, reported);
  const truncated = isCut(stdout, STDOUT_LIMIT) || isCut(reported, STDERR_LIMIT);
  return { exit_code: exitCode, stdout, stderr, truncated };
}

function isCut(text: string, limit: number): boolean {
  return text.length >= limit || CUT_MARK.test(text.slice(-30));
}

function exitError(printed: Printed, step: CommandStep, instance: string): Message | undefined {
  const { exit_code: code, stdout, stderr } = printed;
  if (step.ok_exit_codes.includes(code)) return undefined;
  const text = stderr.trim() || stdout.trim();
  const line = keepEnd(text.slice(text.lastIndexOf('\n') + 1), QUOTED_LENGTH);
  const names = { instance, code };
  return line ? msg('ssm.exitedSaying', { ...names, line }) : msg('ssm.exited', names);
}
