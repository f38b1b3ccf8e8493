import { describe, expect, test } from 'vitest';
import { isSecret } from '../../../src/actions/aws/mask.ts';
import {
  findOperation,
  type Operation,
  type Shape,
  structureName,
} from '../../../src/actions/aws/operation.ts';
import { PACKAGES } from '../../../src/actions/aws/packages.ts';
import { cursorMembers } from '../../../src/actions/aws/pages.ts';
import { Refusal } from '../../../src/core/refusal.ts';
import { actionDenial } from '../../../src/definition/aws/policy.ts';
import { isReadOnlyAction } from '../../../src/definition/aws/read-only.ts';
import { SERVICES } from '../../../src/definition/aws/services.ts';

// These hold our rules against every operation of the SDK, so that a new release can't slip one past them.

const READING_VERBS =
  'Describe List Get Head Lookup Filter Query Scan Search BatchGet TransactGet Simulate Test Download Check';
const READING = new RegExp(`:(${READING_VERBS.replaceAll(' ', '|')})([A-Z]|$)`);
const SECRET =
  /(SecretAccessKey|SessionToken|Password|PrivateKey|KeyMaterial|PreSharedKey|ClientSecret|UserData|ActivationCode|TokenValue)$/i;

function exposedSecrets(shape: Shape, seen: Set<string>): string[] {
  if (shape.isListSchema() || shape.isMapSchema()) return exposedSecrets(shape.getValueSchema(), seen);
  if (!shape.isStructSchema() || seen.has(structureName(shape))) return [];
  seen.add(structureName(shape));
  return [...shape.structIterator()].flatMap(([name, member]) => {
    if (member.isBooleanSchema() || isSecret(shape, name, {}, false)) return [];
    return SECRET.test(name) ? [`${structureName(shape)}.${name}`] : exposedSecrets(member, seen);
  });
}

describe.each(SERVICES)('%s', async (service) => {
  const exported = await PACKAGES[service].load();
  const actions = Object.keys(exported)
    .filter((name) => /^[A-Z]\w*Command$/.test(name))
    .map((name) => `${service}:${name.slice(0, -7)}`);
  const found = await Promise.all(actions.map((action) => findOperation(action).catch((error) => error)));
  const operations: Operation[] = found.filter((one) => !(one instanceof Error));

  test('each operation resolves to itself, unless it streams events', () => {
    expect(exported[PACKAGES[service].client]).toBeTypeOf('function');
    const strays = actions.filter((action, i) =>
      found[i] instanceof Refusal ? found[i].reason.key !== 'aws.eventStream' : found[i].action !== action,
    );
    expect(strays).toEqual([]);
  });

  test('what counts as read-only starts with a whole verb of reading, and is never taken for a helper', () => {
    expect(actions.filter((action) => isReadOnlyAction(action) && !READING.test(action))).toEqual([]);
    const denials = actions.map((action) => actionDenial({ action, declare: [] }, undefined, {})?.key);
    expect(denials).not.toContain('aws.deniedHelper');
  });

  test('whatever the SDK can page, a step can', () => {
    const unpaged = operations.filter(({ action, input, output }) => {
      const holders = [output, ...Object.values(output.getMemberSchemas())];
      return (
        `paginate${action.split(':')[1]}` in exported &&
        holders.every((holder) => cursorMembers(input, holder).length === 0)
      );
    });
    expect(unpaged.map(({ action }) => action)).toEqual([]);
  });

  test('no reply that a step can get shows a member named like a secret', () => {
    const seen = new Set<string>();
    const allowed = operations.filter(
      ({ action }) => !actionDenial({ action, declare: [service] }, undefined, {}),
    );
    expect(allowed.flatMap(({ output }) => exposedSecrets(output, seen))).toEqual([]);
  });
});
