import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LONGEST_COMMAND, parseCommand } from '../../../src/chat/words/parse.ts';
import { translate } from '../../../src/text/translate.ts';

const parse = (text: string) => parseCommand(text, false);
const inThread = (text: string) => parseCommand(text, true);

function complaint(text: string, isInThread = false) {
  const command = parseCommand(text, isInThread);
  return command.word === 'mistake' ? translate(command.reason, 'en') : command;
}

function given(text: string) {
  const command = parse(`run probe ${text}`);
  return command.word === 'run' ? Object.fromEntries(command.assignments) : command;
}

describe('a command as a phone sends it', () => {
  it.each([
    'run probe note=“disk full” —live',
    'Run probe note=”disk full” –live.',
    '/Runbook RUN probe note = "disk full" --LIVE',
    'ｒｕｎ\u3000probe\u3000note＝＂disk full＂\u3000－－ｌｉｖｅ。',
    'run\u00A0probe\u00A0note=‘disk\u00A0full’\u00A0ーーlive',
    '\uFEFFrun\u200B probe\r\nnote="disk full".\n-live\n',
    'run --live probe note=“disk full"',
  ])('means the same: %j', (text) => {
    expect(parse(text)).toEqual({
      word: 'run',
      runbook: 'probe',
      assignments: [['note', 'disk full']],
      mode: 'live',
    });
  });

  it.each(['', ' ', '/runbook', 'run', 'Run.'])('asks for the picker: %j', (text) => {
    expect(parse(text)).toEqual({ word: 'run', assignments: [] });
  });

  it.each([
    ['note=it’s', 'it’s'],
    ["note='it's “fine”'", "it's “fine”"],
    ['note="he said “no” twice"', 'he said “no” twice'],
    ['note="say \\"hi\\""', 'say "hi"'],
    ['note=“ディスク\u3000満杯（ＤＢ１）ー。”', 'ディスク\u3000満杯（ＤＢ１）ー。'],
    ['note="C:\\logs\\to day"', 'C:\\logs\\to day'],
    ['note="two\nlines"', 'two\nlines'],
    ['note=example.com.', 'example.com.'],
    ['note = https://example.com/?a=b', 'https://example.com/?a=b'],
    ['note=a, b,  c', 'a, b,  c'],
    ['note= -5', '-5'],
    ['note=👩‍🚒', '👩‍🚒'],
    ['note=', ''],
  ])('keeps the characters of the value in %j', (text, note) => {
    expect(given(text)).toEqual({ note });
  });

  it('takes the next name as a name, after an empty value or a comma', () => {
    expect(given('a= b=1, c=2')).toEqual({ a: '', b: '1,', c: '2' });
  });
});

describe('going live', () => {
  it.each(['run probe', 'run probe note=--live', 'run probe note="x --live"', 'run probe live'])(
    'is not what %j asks for',
    (text) => {
      expect(parse(text)).toMatchObject({ word: 'run', mode: undefined });
    },
  );

  it.each(['test probe --live', 'run probe --live --test'])('is refused in a test: %j', (text) => {
    expect(complaint(text)).toContain('A test is never live');
  });

  it('is never guessed from a mistyped flag', () => {
    expect(complaint('run probe --liev')).toContain('Did you mean "--live"?');
    expect(complaint('run probe --live=false')).toContain('--live=false');
    expect(complaint('run probe a=1 live')).toContain('--live');
  });
});

describe('a mistake', () => {
  it.each([
    ['aprove 4', 'Did you mean "approve"?'],
    ['Stop!', 'type "cancel"'],
    ['yes', 'type "approve"'],
    ['answer 4 seven', '"answer" alone'],
    ['constructor', 'help'],
    ['run probe note="disk full --live', 'never closed'],
    ['run probe a="x b="y"', 'never closed'],
    ['run probe note=disk full', 'in quotes'],
    ['run note=x', 'which runbook'],
    [`run probe ${'a=1 '.repeat(500)}`, 'more than 120 parts'],
    ['show', 'which runbook'],
    ['status soon', 'not a run'],
    ['x'.repeat(LONGEST_COMMAND + 1), '40,000'],
  ])('is named %#', (text, expected) => {
    expect(complaint(text)).toContain(expected);
  });
});

describe('a question about an act', () => {
  it.each([
    'retry?',
    'Approve #4？',
    'skip ?',
    'skip --help',
    'retry —dry-run',
    'approve help',
    'approve? not sure',
    'reject? not sure',
    'skip or retry?',
    'skip item?',
    'approve していいですか',
    'answer?',
    'run probe --live?',
  ])('does nothing: %j', (text) => {
    expect(complaint(text, true)).toContain('Nothing was done');
  });

  it('may be its comment', () => {
    expect(inThread('reject why now?')).toMatchObject({ action: 'reject', comment: 'why now?' });
    expect(inThread('approve see /graph?host=a')).toMatchObject({ action: 'approve' });
  });
});

describe('the run that an act is for', () => {
  it.each(['approve 42', 'approve #42', 'Approve ＃４２。', 'approve # 42', 'approve 42.'])(
    'is in %j',
    (text) => {
      expect(parse(text)).toEqual({ word: 'act', action: 'approve', run: { number: 42 } });
    },
  );

  it('needs a # in a thread, where a number may begin the comment', () => {
    expect(inThread('approve 2 hosts are fine')).toMatchObject({
      run: undefined,
      comment: '2 hosts are fine',
    });
    expect(inThread('reject #2, it’s ＮＧ.')).toMatchObject({ run: { number: 2 }, comment: 'it’s ＮＧ.' });
    expect(complaint('approve #4x2', true)).toContain('not a run');
  });

  it.each(['retry 3 times', 'approve 2 hosts are fine', 'retry 5 min', 'retry ３ 回'])(
    'is not the count in %j',
    (text) => {
      expect(parse(text)).toMatchObject({ word: 'act', run: undefined });
    },
  );

  it.each([
    'approve 3 looks good',
    'retry 3 host is back',
    'retry 3 回復した',
    'retry 3 分かりました',
    'approve #3 hosts are fine',
  ])('is followed by a comment in %j', (text) => {
    expect(parse(text)).toMatchObject({ run: { number: 3 } });
  });

  it('may be in another project', () => {
    expect(parse('retry Pay/7')).toMatchObject({ run: { project: 'pay', number: 7 } });
    expect(inThread('retry pay/#7')).toMatchObject({ run: { project: 'pay', number: 7 } });
  });

  it.each(['skip item 7', 'skip this item #7', 'skip the item 7', 'skip-item 7', 'skip 7 item'])(
    'loses its item by %j',
    (text) => {
      expect(parse(text)).toEqual({ word: 'act', action: 'skip_item', run: { number: 7 } });
    },
  );
});

describe('any text at all', () => {
  const pieces = [
    'run ',
    'test ',
    'answer ',
    'skip ',
    'x',
    '=',
    ' ',
    '"',
    '”',
    "'",
    '\\',
    '—',
    '#',
    '1',
    ',',
    '.',
  ];
  const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })));

  it('gives a command, which is live only if it says live', () => {
    const property = fc.property(texts, fc.boolean(), (parts, isInThread) => {
      expect(parseCommand(parts.join(''), isInThread)).not.toHaveProperty('mode', 'live');
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('comes back out of its quotes as it went in', () => {
    const unit = fc.constantFrom(...pieces, '\n', '“', '’', '日', '\u3000', '--live', 'Ａ');
    const property = fc.property(fc.string({ unit }), (value) => {
      const escaped = value.replace(
        /(\\*)("|$)/g,
        (_, slashes, quote) => slashes + slashes + (quote && '\\"'),
      );
      expect(given(`a="${escaped}" b=1`)).toEqual({ a: value, b: '1' });
    });
    fc.assert(property, { seed: 2, numRuns: 2000 });
  });
});
