import { isJsonObject } from '../../core/json.ts';
import type { Problem } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { problemIf } from '../checks/rule.ts';
import { type AwsConnection, REGION } from '../schema/connection.ts';
import type { StepOf } from '../schema/steps.ts';
import { actionDenial, commandsDenial, declarationProblems, unknownService } from './policy.ts';
import { isService, parsePattern } from './services.ts';
import { isTemplated } from './templated.ts';

/** What saving can tell without the SDK. Paths are relative to the step. */
export function awsStepProblems(
  step: StepOf<'command' | 'script' | 'aws'>,
  connection: AwsConnection | undefined,
): Problem[] {
  if (step.type !== 'aws') return problemIf(['connection'], connection && commandsDenial(connection));
  const params = isJsonObject(step.params) ? step.params : {};
  const hasLiteralRegion = step.region !== undefined && !isTemplated(step.region);
  return [
    ...problemIf(['action'], actionDenial(step, connection, params)),
    ...declarationProblems(step.declare),
    ...problemIf(['region'], hasLiteralRegion ? regionProblem(step.region) : undefined),
  ];
}

/** Allowlist entries that can't be read. */
export function connectionProblems({ actions }: AwsConnection): Problem[] {
  return actions.flatMap((entry, index) =>
    parsePattern(entry)
      ? []
      : problemIf(['actions', index], msg('aws.notAPattern', { written: shorten(entry, 200) })),
  );
}

/** Entries for services that no step can call. They allow nothing, and a list copied from IAM often has some. */
export function connectionWarnings({ actions }: AwsConnection): Problem[] {
  return actions.flatMap((entry, index) => {
    const pattern = parsePattern(entry);
    return pattern && pattern.service !== '*' && !isService(pattern.service)
      ? problemIf(['actions', index], unknownService(entry))
      : [];
  });
}

export function regionProblem(region = ''): Message | undefined {
  return REGION.test(region) ? undefined : msg('aws.notARegion', { written: shorten(region, 100) });
}
