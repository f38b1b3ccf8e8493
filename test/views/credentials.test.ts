import { expect, test } from 'vitest';
import { begin, command, gate, http } from './begin.ts';
import { textOf } from './reading.ts';

const KEY = '{{ steps.mint.body.key }}';
const ID = '{{ steps.mint.body.id }}';

function afterMinting(...steps) {
  const run = begin({ steps: [http('mint'), ...steps] });
  const output = { body: { id: 'key-2', key: 'sk_live_4f1c' } };
  run.world.answer(run.world.tasks()[0], { kind: 'completed', output });
  return run;
}

test.each([
  ['a body', http('store', { method: 'POST', body: { users: [{ token_id: ID, password: KEY }] } })],
  ['a query', http('store', { query: { id: ID, api_key: KEY } })],
  ['an environment', command('store', { env: { KEY_ID: ID, DB_PASSWORD: KEY } })],
  [
    'AWS parameters',
    {
      name: 'store',
      type: 'aws',
      connection: 'prod',
      action: 'secretsmanager:PutSecretValue',
      params: { SecretId: ID, SecretString: KEY },
    },
  ],
])('an approval shows the channel where a credential in %s comes from, and not its value', (_, store) => {
  const text = textOf(afterMinting(gate(), store).notice());
  expect(text).not.toContain('sk_live');
  expect(text).toContain(KEY);
  expect(text).toContain('key-2');
});

test('a credential in a query is sent, but is not on the card', () => {
  const run = afterMinting(http('check', { query: { access_token: KEY } }));
  expect(textOf(run.card())).toContain(`/check?access_token=${KEY}`);
  expect(JSON.stringify(run.world.tasks())).toContain('sk_live_4f1c');
});
