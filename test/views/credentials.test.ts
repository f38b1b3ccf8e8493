import { expect, test } from 'vitest';
import { begin, command, gate, http } from './begin.ts';
import { textOf } from './reading.ts';

const KEY = '{{ steps.mint.body.key }}';
const ID = '{{ steps.mint.body.id }}';

function afterMinting(...steps) {
  const run = begin({ steps: [http('mint'), ...steps] });
  const output = { body: { id: 'key-2', key: 'sk_live_4f1c', token: 'sk_live_9a' } };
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

test.each([
  [
    'a url',
    { url: `https://example.com/${ID}/{{ steps.mint.body.token }}` },
    '/key-2/{{ steps.mint.body.token }}',
  ],
  ['a text', { method: 'POST', body: `${ID}={{ steps.mint.body['token'] }}` }, 'key-2={{'],
  [
    'a plain field',
    { method: 'POST', body: { id: ID, value: '{{ steps.mint.body.token | trim }}' } },
    'key-2',
  ],
  ['a variable', { method: 'POST', body: '{% set t = steps.mint.body.token %}{{ t }}' }, '{{ t }}'],
])('a value that is read from a name like a credential does not show in %s', (_, fields, shown) => {
  const text = textOf(afterMinting(gate(), http('store', fields)).notice());
  expect(text).not.toContain('sk_live');
  expect(text).toContain(shown);
});

test('the card and the request mask a credential that was typed as an input, but not the choice of one', () => {
  const inputs = {
    db_password: { default: 'hunter2' },
    secret: { type: 'choice', choices: ['prod/db'], default: 'prod/db' },
  };
  const run = begin({
    inputs,
    steps: [gate(), http('use', { method: 'POST', body: 'p={{ inputs.db_password }}' })],
  });
  for (const shown of [run.card(), run.notice()]) {
    expect(textOf(shown)).not.toContain('hunter2');
    expect(textOf(shown)).toMatch(/db_password\W+masked.*prod\/db/s);
  }
});
