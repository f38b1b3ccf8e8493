import { folded } from './typed.ts';

const oneOf = (words: string): string => `(?:${words.replaceAll(' ', '|')})`;

const TIME = `(?:${oneOf('s secs? seconds? m mins? minutes? h hours?')}\\b|秒|分(?!か)|時間)`;
const THING = oneOf('item host server node instance');

/** How a comment begins when it takes back the word before it, or puts it off. */
const HOLDS_BACK = new RegExp(
  `^${oneOf('later after when once(?!\\s(?:more|again)) if unless only or maybe tomorrow wait hold nope never')}(?![\\w-])` +
    `|^not\\s${oneOf('yet now sure ready safe ok until before this that')}\\b` +
    `|^(?:not?(?:$|[,.])|don['’]?t\\b|do not\\b|for now\\b|in a (?:bit|minute|moment)\\b)` +
    `|^(?:in )?\\d+ ?${TIME}(?:$|後|待| later)` +
    `|^[はを]? ?${oneOf('しない しません しなくて しちゃ しては するな せず できない できません まだ あとで 後で 待って ちょっと待 保留 やめ 不可 禁止')}`,
);
const COUNTED = new RegExp(
  `^\\d+ (?:${oneOf('times more of steps')}\\b|${THING}s\\b|${TIME}|[回台件個](?:$|[^\\p{sc=Han}]))`,
  'u',
);
const THE_ROUND = new RegExp(
  `^(?:(?:this|that|the) )?${THING}s?\\b|^(?:this|that) one\\b|^この(?:項目|ホスト|サーバ)`,
);
const RUN_MENTION =
  /(?:#|\brun |実行 ?|^[a-z][\w-]*\/)(\d{1,15})\b|^(\d{1,15}) ?(?:please\b|pls\b|too\b|番|を|も|です)/g;
const QUESTION = /？|\?[!.]{0,3}(?:\s|$)|(?:ですか|ますか|でしょうか|かな)。?$/;

/** `approve not yet`, `retry in 5 min`. */
export function holdsBack(comment: string): boolean {
  return HOLDS_BACK.test(folded(comment));
}

/** The number in `retry 3 times` is no run's. */
export function beginsWithCount(text: string): boolean {
  return COUNTED.test(folded(text));
}

/** `skip this host`. */
export function pointsAtItem(comment: string): boolean {
  return THE_ROUND.test(folded(comment));
}

/** The numbers in `approve run 43` and `approve looks good #43`. */
export function runsMentioned(comment: string): number[] {
  return [...folded(comment).matchAll(RUN_MENTION)].map(([, marked, bare]) => Number(marked ?? bare));
}

/** What a comment begins by naming: `drain` in `retry from drain please`. */
export function firstName(comment: string): string | undefined {
  return folded(comment)
    .split(/\s+/)
    .map(folded)
    .find((word) => !['the', 'step', 'from', 'to'].includes(word))
    ?.replace(/(?<=\w)(?:を|は|から).*/, '');
}

export function isQuestion(text: string): boolean {
  return QUESTION.test(text);
}
