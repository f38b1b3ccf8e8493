import { type Problem, Refusal } from '../../core/refusal.ts';
import { assertActionAllowed } from '../../definition/aws/policy.ts';
import { regionProblem } from '../../definition/aws/step-problems.ts';
import { isTemplated } from '../../definition/aws/templated.ts';
import { summarized } from '../../definition/listed.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { renderText, renderValue, type Scope } from '../../expression/index.ts';
import { buildInput, type Input } from './input.ts';
import { findOperation, type Operation } from './operation.ts';

export interface AwsRequest {
  operation: Operation;
  input: Input;
  /** Left out: the connection's, or else the SDK's. */
  region?: string;
}

/** What only the SDK's schema can tell on saving, beside `awsStepProblems`. Templates are not judged. */
export async function awsSchemaProblems(step: StepOf<'aws'>): Promise<Problem[]> {
  try {
    const operation = await findOperation(step.action);
    return operation ? buildInput(operation, step.params, isTemplated).problems : [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ path: ['action'], message: error.reason }];
  }
}

/** Renders a step and holds it to the schema and the deny rules, with no network. Throws a `Refusal` if it fails. */
export async function prepareAwsRequest(
  step: StepOf<'aws'>,
  scope: Scope,
  connection?: AwsConnection,
): Promise<AwsRequest> {
  // A denial says more than "no such operation" or "wrong parameter" would, so it comes first.
  assertActionAllowed(step, connection);
  const operation = await findOperation(step.action);
  if (!operation) throw new Error(`The deny rules passed ${step.action}, which names no service.`);

  const { input, problems } = buildInput(operation, renderValue(step.params, scope));
  if (problems.length > 0) throw summarized(problems);
  assertActionAllowed({ action: operation.action, declare: step.declare }, connection, input);

  if (step.region === undefined) return { operation, input };
  const region = renderText(step.region, scope).trim();
  const problem = regionProblem(region);
  if (problem) throw new Refusal('invalid', problem);
  return { operation, input, region };
}
