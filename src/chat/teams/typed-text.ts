import { decodeHTMLStrict } from 'entities';
import { withoutLayout } from '../../views/adaptive-card/index.ts';
import type { Incoming } from './activity.ts';

const LINE_BREAK = /<br ?\/?>|<\/(?:p|div)>/gi;
const WRAPPER = /<\/?(?:a|at|p|div|span|b|strong|i|em|u|code|pre|quoted)(?: [^<>]*)?>/gi;
/** A reply begins with the message that it answers, which is someone else's words. */
const QUOTE = /^\s*<blockquote [^<>]*>.*?<\/blockquote>/is;
const MARKDOWN_LINK = /\[([^[\]\s]+)\]\(([^()[\]\s]+)\)/g;

/** What the person typed, without the mention of the bot and the markup that Teams adds. */
export function typedText({ text, entities, recipient }: Incoming): string {
  const mentions = new Set(
    (entities ?? []).filter(({ mentioned }) => mentioned?.id === recipient.id).map((each) => each.text),
  );
  // Entities come last, so that a typed `&lt;p&gt;` is not taken for a tag.
  const bare = (text ?? '')
    .replace(QUOTE, '')
    .replace(/(<at>[^<]*<\/at>)[:,、]?/g, (written, tag: string) => (mentions.has(tag) ? '' : written))
    .replace(LINE_BREAK, '\n')
    .replace(WRAPPER, '')
    .replace(MARKDOWN_LINK, (link, label: string, target: string) =>
      isAutomatic(label, target) ? label : link,
    );
  return withoutLayout(decodeHTMLStrict(bare)).trim();
}

function isAutomatic(label: string, target: string): boolean {
  const core = (address: string): string => address.replace(/^(https?:\/\/|mailto:)|\/$/gi, '').toLowerCase();
  return core(label) === core(target);
}
