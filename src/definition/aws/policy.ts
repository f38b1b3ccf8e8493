import { type Problem, Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { shorten } from '../../text/shorten.ts';
import { LIMITS } from '../limits.ts';
import type { AwsConnection } from '../schema/connection.ts';
import type { StepOf } from '../schema/steps.ts';
import { ALWAYS_DENIED, type Params } from './always-denied.ts';
import { DECLARE_FIRST } from './declare-first.ts';
import {
  type ActionName,
  isService,
  matchesPattern,
  parseAction,
  parsePattern,
  SERVICES,
} from './services.ts';

type Request = Pick<StepOf<'aws'>, 'action' | 'declare'>;

const SEND_COMMAND: ActionName = { service: 'ssm', operation: 'sendcommand', id: 'ssm:sendcommand' };

/** Throws a refusal that names the rule. Without a connection, only the rules that hold on every one apply. */
export function assertActionAllowed(
  step: Request,
  connection: AwsConnection | undefined,
  params: Params = {},
): void {
  const denial = declarationProblems(step.declare)[0]?.message ?? actionDenial(step, connection, params);
  if (denial) throw new Refusal('forbidden', denial);
}

export function commandsDenial(connection: AwsConnection): Message | undefined {
  return isListed(SEND_COMMAND, connection) ? undefined : msg('aws.commandsNotListed');
}

export function actionDenial(
  step: Request,
  connection: AwsConnection | undefined,
  params: Params,
): Message | undefined {
  const action = shorten(step.action.trim(), 200);
  const name = parseAction(step.action);
  if (!name) return msg('aws.notAnAction', { action });
  const denied = ALWAYS_DENIED.find((rule) => rule.applies(name, params));
  if (denied) return msg(denied.reason, { action });
  if (!isService(name.service)) return unknownService(action);

  const guarded = DECLARE_FIRST.find((rule) => rule.applies(name, params));
  if (guarded) {
    const reason = msg(guarded.reason, { action });
    if (connection?.mode === 'allowlist') return msg('aws.needsApproved', { reason });
    if (!isDeclared(name, step.declare)) return msg('aws.needsDeclaring', { reason, action });
  }
  return connection && !isListed(name, connection) ? msg('aws.notListed', { action }) : undefined;
}

export function declarationProblems(declare: readonly string[]): Problem[] {
  const entries = declare.map(parseDeclaration);
  const problems = entries.flatMap((entry, index): Problem[] => {
    if (entry && entry.service !== 'sts') return [];
    const written = shorten(declare[index] ?? '', 200);
    const message = entry ? msg('aws.declaresSts') : msg('aws.notADeclaration', { written });
    return [{ path: ['declare', index], message }];
  });
  const valid = entries.filter((entry) => entry !== undefined);
  const counts = [
    ['aws.tooManyDeclaredActions', new Set(valid.map(({ id }) => id)), LIMITS.declaredActions],
    ['aws.tooManyDeclaredServices', new Set(valid.map(({ service }) => service)), LIMITS.declaredServices],
  ] as const;
  for (const [key, { size }, limit] of counts) {
    if (size > limit) problems.push({ path: ['declare'], message: msg(key, { size, limit }) });
  }
  return problems;
}

export function unknownService(action: string): Message {
  const service = action.slice(0, action.indexOf(':')).trim();
  return withSuggestion(
    msg('aws.unknownService', { service, services: SERVICES.join(', ') }),
    service,
    SERVICES,
  );
}

/** One action, or a whole service: `iam` or `iam:*`. */
function parseDeclaration(written: string): ActionName | undefined {
  const pattern = parsePattern(written.includes(':') ? written : `${written}:*`);
  return pattern?.operation === '*' && pattern.service !== '*' ? pattern : parseAction(written);
}

function isDeclared(action: ActionName, declare: readonly string[]): boolean {
  return declare.map(parseDeclaration).some((entry) => entry && matchesPattern(entry, action));
}

function isListed(action: ActionName, connection: AwsConnection): boolean {
  if (connection.mode === 'approved') return true;
  return connection.actions.map(parsePattern).some((pattern) => pattern && matchesPattern(pattern, action));
}
