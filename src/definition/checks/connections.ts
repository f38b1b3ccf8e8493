import { own } from '../../core/json.ts';
import { msg } from '../../text/message.ts';
import { awsStepProblems } from '../aws/step-problems.ts';
import { joined, quoted, withHint } from '../listed.ts';
import { connectionChoices } from '../reach.ts';
import type { ConnectionSummary } from '../schema/connection.ts';
import type { ActionStep } from '../schema/steps.ts';
import { type Findings, ofType, problem, type Subject, under } from './rule.ts';

export function* checkConnections(subject: Subject): Findings {
  for (const { step, path } of ofType(subject, 'command', 'script', 'http', 'aws')) {
    yield* under(path, checkNamed(step, subject));
    yield* under(path, checkAwsRules(step, subject));
  }
}

/** The existing connections that a step can use, by name. */
export function connectionsFor(
  step: ActionStep,
  { definition, context }: Subject,
): [string, ConnectionSummary][] {
  const names = step.connection ? connectionChoices(step.connection, definition.inputs) : undefined;
  return (names ?? []).flatMap((name) => {
    const connection = own(context.connections ?? {}, name);
    return connection ? [[name, connection]] : [];
  });
}

function* checkNamed(step: ActionStep, { definition, context, isDamaged }: Subject): Findings {
  if (!step.connection) return;
  const names = connectionChoices(step.connection, definition.inputs);
  if (!names && !isDamaged(['inputs'])) yield problem(['connection'], msg('definition.connectionTemplate'));
  if (!names || !context.connections) return;
  const expected = step.type === 'http' ? 'http' : 'aws';
  for (const name of names) {
    const actual = own(context.connections, name)?.type;
    if (actual === undefined) {
      const known = Object.keys(context.connections);
      const unknown = msg('definition.unknownConnection', { name: quoted(name) });
      const hint = msg('definition.knownConnections', { names: joined(known) });
      yield problem(['connection'], withHint(unknown, name, known, hint));
    } else if (actual !== expected) {
      yield problem(['connection'], msg('definition.connectionType', { name, actual, expected }));
    }
  }
}

function checkAwsRules(step: ActionStep, subject: Subject): Findings {
  if (step.type === 'http') return [];
  const connections = connectionsFor(step, subject).flatMap(([, found]) =>
    found.type === 'aws' ? [found] : [],
  );
  if (connections.length === 0) return awsStepProblems(step, undefined);
  return connections.flatMap((connection) => awsStepProblems(step, connection));
}
