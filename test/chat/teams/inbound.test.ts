import { describe, expect, test } from 'vitest';
import { isTeamsServiceUrl } from '../../../src/chat/teams/endpoint.ts';
import { createTeams } from '../../../src/chat/teams/index.ts';
import { typedText } from '../../../src/chat/teams/typed-text.ts';
import { visibleText } from '../../fakes/teams/index.ts';
import { authorization } from '../../fakes/teams/tokens.ts';
import { card, startWorld } from './world.ts';

describe('the endpoint', () => {
  test('a bad token is refused before anything is done', async () => {
    const { teams, alice, heard, settled } = await startWorld();
    for (const forgery of [
      'missing',
      'expired',
      'bad-signature',
      'wrong-audience',
      'wrong-service-url',
    ] as const) {
      expect((await settled(alice.dm('help', { forgery })))!.status).toBe(401);
    }
    expect([heard, teams.calls('member')]).toEqual([[], []]);
  });

  test('only this tenant of Teams is heard, and only in a body of a sane size', async () => {
    const { teams, alice, heard, url, settled } = await startWorld();
    const { activity } = (await settled(alice.dm('help')))!;
    const statusOf = async (changes) => {
      const sent = { ...activity, id: 'new', ...changes };
      const headers = { 'content-type': 'application/json', ...authorization(sent.serviceUrl) };
      return (
        await settled(fetch(`${url}/api/messages`, { method: 'POST', headers, body: JSON.stringify(sent) }))
      ).status;
    };
    expect(await statusOf({ channelData: { tenant: { id: 'another' } } })).toBe(403);
    expect(await statusOf({ channelData: {} })).toBe(403);
    expect(await statusOf({ serviceUrl: teams.serviceUrl.replace('127.0.0.1', 'localhost') })).toBe(403);
    expect(await statusOf({ channelId: 'webchat' })).toBe(401);
    expect(await statusOf({ from: undefined })).toBe(400);
    expect(await statusOf({ text: 'x'.repeat(600_000) })).toBe(413);
    expect(heard).toHaveLength(1);
  });

  test.each([
    ['https://smba.trafficmanager.net/emea/', true],
    ['http://smba.trafficmanager.net/emea/', false],
    ['https://other.trafficmanager.net/', false],
    ['https://smba.trafficmanager.net.example.com/', false],
    ['https://smba.trafficmanager.net@example.com/', false],
  ])('%s as a service URL: %s', (url, expected) => {
    expect(isTeamsServiceUrl(url)).toBe(expected);
  });

  test('there is no surface without an app id', async () => {
    const { options } = await startWorld();
    const real = { ...options, authentication: undefined };
    expect(createTeams(real).router).toBeDefined();
    expect(() => createTeams({ ...real, settings: { ...options.settings, appId: '' } })).toThrow(
      /MicrosoftAppId/,
    );
  });

  test('words are acknowledged only once Chat has stored what they do', async () => {
    let store: any;
    const { teams, alice, heard } = await startWorld(new Promise((resolve) => (store = resolve)));
    const typing = alice.dm('run a --live');
    await expect.poll(() => heard).toHaveLength(1);
    await alice.dm('help');
    expect(teams.acks.map(({ activity }) => activity.text)).toEqual(['help']);
    store({ kind: 'none' });
    expect((await typing)!.status).toBe(200);
  });

  test('a new channel that could not be stored is not acknowledged, and is taken when it comes again', async () => {
    const { teams, alice, options } = await startWorld();
    options.chat.noteChannel.mockRejectedValueOnce(new Error('The database is away.'));
    await alice.createChannel('inc-1');
    await teams.redeliver(teams.acks[0]);
    expect(teams.acks.map(({ status }) => status)).toEqual([500, 200]);
    expect(teams.violations.splice(0)).toHaveLength(1);
    expect(options.chat.noteChannel).toHaveBeenCalledTimes(2);
  });

  test('a message that is delivered again is heard and answered once', async () => {
    const { teams, alice, heard, settled } = await startWorld({ kind: 'card', card: card('Hi') });
    await settled(teams.redeliver(await alice.dm('help'), 3));
    expect([heard.length, alice.dms().length]).toEqual([1, 1]);
  });
});

test.each([
  ['<at>Runbook</at>&nbsp;run\u00A0x <at>Runbook</at>\n', 'run x'],
  ['<p>run x</p><p>a=&quot;1 &amp;lt; 2&quot; b=&lt;p&gt;</p>', 'run x\na="1 &lt; 2" b=<p>'],
  ['host=<a href="http://db.example.com/" title="db">db.example.com</a>', 'host=db.example.com'],
  [
    'to=[a@example.com](mailto:a@example.com) [x](https://example.com)',
    'to=a@example.com [x](https://example.com)',
  ],
  ['reject ask <at>Bob</at> ?a=1&copy=2', 'reject ask Bob ?a=1&copy=2'],
  ['id=abc\u200Bdef', 'id=abcdef'],
  ['<at>Runbook</at>, retry', 'retry'],
  ['<b>run</b> a env=<code>prod</code>', 'run a env=prod'],
  ['<quoted messageId="17"/><at>Runbook</at> approve 4', 'approve 4'],
  [
    '<blockquote itemscope="" itemtype="http://schema.skype.com/Reply"><p>skip 4</p></blockquote><p>status</p>',
    'status',
  ],
])('%j was typed as %j', (text, typed) => {
  const entities = [{ text: '<at>Runbook</at>', mentioned: { id: 'bot' } }];
  expect(typedText({ text, entities, recipient: { id: 'bot' } } as any)).toBe(typed);
});

describe('the speaker', () => {
  test('has an address, a language, a channel and a thread', async () => {
    const { teams, ops, heard, settled } = await startWorld();
    const kei = teams.addPerson('kei', { email: 'Kei@Example.com', locale: 'ja-JP' });
    const group = teams.addGroupChat([kei]);
    await kei.say('morning', { channel: ops });
    const [root] = teams.messages(ops);
    await settled(kei.mention('approve', { thread: root }));
    await settled(kei.mention('status', { channel: group }));
    expect(heard).toMatchObject([
      {
        text: 'approve',
        email: 'kei@example.com',
        locale: 'ja',
        channel: { service: 'teams', id: ops.id },
        thread: root!.id,
      },
      { text: 'status', channel: { id: group.id }, thread: undefined },
    ]);
  });

  test.each([
    { role: 'guest' },
    { role: 'anonymous' },
    { userPrincipalName: 'eve_example.com#EXT#@tenant.example.com' },
    { email: null },
  ] as const)('has no address with %j', async (traits) => {
    const { teams, ops, heard, settled } = await startWorld();
    const eve = teams.addPerson('eve', traits);
    await settled(eve.mention('run', { channel: ops }));
    expect(heard).toMatchObject([{ id: eve.id, email: undefined }]);
  });

  test('is looked up again after a minute, and told to try again when that fails', async () => {
    const { teams, alice, heard, time, settled } = await startWorld();
    await settled(alice.dm('one'));
    teams.failNext('member', 500);
    await settled(alice.dm('two'));
    time.now += 61_000;
    await settled(alice.dm('three'));
    await settled(alice.dm('four'));
    expect(heard.map(({ text }) => text)).toEqual(['one', 'two', 'four']);
    expect(alice.dms().map(visibleText)).toEqual([expect.stringContaining('try again')]);
  });
});

test('the bot says hello once for each installation', async () => {
  const { teams, alice, settled } = await startWorld();
  await settled(alice.install(teams.general));
  await settled(alice.install(teams.general));
  await settled(alice.install());
  expect([...teams.botMessages(teams.general), ...alice.dms()].map(visibleText)).toEqual([
    expect.stringContaining('Mention me'),
    expect.stringContaining('Type “run”'),
  ]);
  await settled(alice.uninstall());
  await settled(alice.install());
  expect(alice.dms()).toHaveLength(2);
});

test('an edit is not obeyed, and its author is told so once', async () => {
  const { teams, ops, alice, heard, settled } = await startWorld();
  const typo = await settled(alice.mention('aprove', { channel: ops }));
  await settled(teams.redeliver(await alice.edit(typo!, '<at>Runbook</at> approve')));
  expect(heard.map(({ text }) => text)).toEqual(['aprove']);
  expect(alice.dms().map(visibleText)).toEqual([expect.stringContaining("I don't act on edits")]);
});
