import type { ActionName } from '../../engine/step-state.ts';
import { folded } from './typed.ts';

const oneOf = (words: string): string => `(?:${words.replaceAll(' ', '|')})`;

const TIME = `(?:${oneOf('s secs? seconds? m mins? minutes? h hours?')}\\b|秒|分(?!か)|時間)`;
const THING = oneOf('item host server node instance');

const SOME = `(?:\\d+|${oneOf('an? one two five ten')}|a few|a couple of)`;
/** What may stand before the words that count: `approve - not yet`, `retry it later`. */
const LEAD_IN = /^[\p{P}\s]*(?:(?:it|this|that|them|but|please)[,\s]+)*/u;

/** How a comment begins when it takes back the word before it, or puts it off. */
const HOLDS_BACK = new RegExp(
  `^${oneOf('later after when once(?!$|\\s(?:more|again)) if unless only or maybe perhaps tomorrow wait hold nope never h+m+ u+m+')}(?![\\w-])` +
    `|^not\\s${oneOf('yet now ready safe ok until before this that')}\\b` +
    `|^(?:not?(?:$|[,.])|don['’]?t\\b|do not\\b|in a (?:bit|moment|while)\\b)` +
    `|^in ${SOME} ?(?:$|${TIME})|^\\d+ ?${TIME}(?:$|後|待| later)|^at \\d+(?::\\d| ?[ap]m\\b)` +
    `|^[はを]? ?${oneOf('しない しません しなくて しちゃ しては するな せず できない できません まだ あとで 後で 待って ちょっと待 保留 やめ 不可 禁止')}`,
);
const WAVERS = /\b(?:not sure|i (?:think|guess) not|but (?:wait|not yet|only|first))\b|🤔/u;
/** How a sentence goes on when the word is its subject: `skip is not an option`, `retry しても無駄`. */
const SPEAKS_OF_IT = new RegExp(
  `^${oneOf('is was has does did would could')}(?:n['’]?t)?(?![\\w-])` +
    `|^(?:won|can|shouldn)['’]?t\\b|^${oneOf('will should')} not\\b` +
    `|^${oneOf('might may cannot makes made means button needed pending')}(?![\\w-])` +
    `|^${oneOf('seems looks sounds feels')} (?:too )?${oneOf('risky dangerous unsafe wrong bad pointless')}\\b` +
    `|^${oneOf('は(?!い) が って だと しても したけど したが したのに したら すると するか するの すべき ボタン')}`,
);
/** `retry failed again` is a report, and `retry failed hosts` an order. */
const REPORTS_FAILURE = new RegExp(
  `^(?:fails|keeps)\\b|^failed(?:$|[,:;]|\\s${oneOf('again too twice with on at in for after because')}\\b)`,
);
/** Everyday comments that only begin as the phrases above do. */
const ORDINARY = new RegExp(
  `^only (?:the )?failed\\b|^was an? (?:\\w+ )?${oneOf('blip flake timeout')}\\b|^(?:makes sense|made room)\\b`,
);
/** After `skip` these tell why. After another word they may tell why not. */
const REASON_TO_SKIP = new RegExp(
  `^(?:failed|fails|keeps|only an?)\\b|^(?:is|was|has been) (?:already )?${oneOf('done fixed handled')}\\b` +
    `|^did ${oneOf('it this that')} (?:by hand|manually)` +
    `|^(?:do|does|can)(?:n?['’]?t| ?not) ${oneOf('need apply reach')}\\b`,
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
/** Its number is a pull request's or a ticket's. */
const TICKET = new RegExp(`\\b(?:${oneOf('pr mr issue ticket incident inc')} ?|fixed (?:in|by) )#\\d+`, 'g');
const QUESTION = /？|\?[!.)]{0,3}(?:\s|$)|(?:ですか|ますか|でしょうか|かな)。?$/;

/** `approve not yet`, `retry in 5 min`, `retry won't help`. But `reject not yet` means what it does. */
export function holdsBack(action: ActionName, comment: string): boolean {
  if (action === 'reject') return false;
  const words = folded(comment);
  if (WAVERS.test(words)) return true;
  const start = words.replace(LEAD_IN, '');
  if (ORDINARY.test(start) || (action.startsWith('skip') && REASON_TO_SKIP.test(start))) return false;
  return HOLDS_BACK.test(start) || SPEAKS_OF_IT.test(words) || REPORTS_FAILURE.test(words);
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
  return [...folded(comment).replace(TICKET, '').matchAll(RUN_MENTION)].map(([, marked, bare]) =>
    Number(marked ?? bare),
  );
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
