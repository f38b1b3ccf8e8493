import type { NormalizedSchema } from '@smithy/core/schema';
import { Refusal } from '../../core/refusal.ts';
import { fold, isService, parseAction, type Service } from '../../definition/aws/services.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { PACKAGES } from './packages.ts';

/** The SDK's description of a value. It is not a promised API, so the SDK's version is pinned and tested. */
export type Shape = NormalizedSchema;

type Middleware = (next: (args: unknown) => unknown) => (args: unknown) => unknown;

interface Command {
  schema: readonly Parameters<typeof NormalizedSchema.of>[0][];
  middlewareStack: { add(middleware: Middleware, options: { step: 'deserialize'; priority: 'low' }): void };
}

export interface Operation {
  service: Service;
  /** As AWS spells it: `rds:RebootDBInstance`. */
  action: string;
  input: Shape;
  output: Shape;
  Command: new (input: object) => Command;
}

const commandNames = new Map<Service, Map<string, string>>();

/** The one command that an action names, or nothing if it names no service of ours. */
export async function findOperation(written: string): Promise<Operation | undefined> {
  const { service = '', operation = '' } = parseAction(written) ?? {};
  if (!isService(service)) return undefined;
  const [exported, { NormalizedSchema }] = await Promise.all([
    PACKAGES[service].load(),
    import('@smithy/core/schema'),
  ]);
  const names = commandNames.get(service) ?? namesByFolded(Object.keys(exported));
  commandNames.set(service, names);

  const name = names.get(operation);
  if (name === undefined) {
    const typed = written.slice(written.indexOf(':') + 1).trim();
    const problem = msg('aws.unknownOperation', { service, operation: typed });
    throw new Refusal('invalid', withSuggestion(problem, operation, names.values()));
  }
  const Command = exported[`${name}Command`] as Operation['Command'];
  const [, , , , input = 'unit', output = 'unit'] = new Command({}).schema;
  const shapes = { input: NormalizedSchema.of(input), output: NormalizedSchema.of(output) };
  const action = `${service}:${name}`;
  if (shapes.output.getEventStreamMember()) throw new Refusal('invalid', msg('aws.eventStream', { action }));
  return { service, action, Command, ...shapes };
}

/** `Parameter`, for a member of that type too. */
export function structureName(shape: Shape): string {
  const [, , name = ''] = definition(shape);
  return name;
}

/** The schema lists the required members first, and says how many they are. */
export function requiredMembers(shape: Shape): string[] {
  const [, , , , names = [], , required = 0] = definition(shape);
  return names.slice(0, required);
}

function definition(shape: Shape): [0?, 0?, string?, 0?, string[]?, 0?, number?] {
  return shape.isStructSchema() ? (shape.getSchema() as never) : [];
}

function namesByFolded(exports: string[]): Map<string, string> {
  const names = exports.flatMap((name) => /^([A-Z]\w*)Command$/.exec(name)?.[1] ?? []);
  return new Map(names.map((name) => [fold(name), name]));
}
