import { objectsIn } from './service.ts';

/** A message, a modal or a home tab. */
export type Shown = { text?: string; blocks?: any[]; title?: { text: string } };

export const optionsOf = (element: any): any[] =>
  element.options ?? element.option_groups?.flatMap((group: any) => group.options) ?? [];

export const controlsOf = (block: any): any[] =>
  block.type === 'actions' ? block.elements : [block.accessory ?? block.element ?? []].flat();

const decode = (text: string) =>
  text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
const readMrkdwn = (text: string) =>
  decode(
    text.replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target, label) => label ?? target.replace(/^!/, '@')),
  );

function read(node: any): string {
  if (!node) return '';
  if (node.type === 'mrkdwn') return readMrkdwn(node.text);
  if (node.type === 'plain_text') return decode(node.text);
  if (typeof node.text === 'string') return node.text;
  if (node.type === 'emoji') return `:${node.name}:`;
  if (node.type === 'link') return node.url;
  if (node.type === 'date') return node.fallback ?? node.format;
  if (node.channel_id) return `#${node.channel_id}`;
  if (mentioned(node)) return `@${mentioned(node)}`;
  const { label, text, fields, elements, rows, accessory, element, placeholder, hint } = node;
  const parts = [label, text, fields, elements, rows, accessory, element, placeholder, hint].flat(2);
  const inline = /^rich_text_(section|preformatted|quote)$/.test(node.type);
  return parts
    .map(read)
    .filter(Boolean)
    .join(inline ? '' : '\n');
}

const mentioned = (node: any): string | undefined => node.user_id ?? node.usergroup_id ?? node.range;

/** What a person reads. Mentions appear as `@U…`; `*` and `_` stay; `text` shows only without blocks. */
export const visibleText = ({ text = '', blocks, title }: Shown): string =>
  blocks?.length ? [title, ...blocks].map(read).filter(Boolean).join('\n') : readMrkdwn(text);

export const buttonLabels = ({ blocks = [] }: Shown): string[] =>
  blocks
    .flatMap(controlsOf)
    .filter((control) => control.type === 'button')
    .map((button) => button.text.text);

/** Who is notified: user and group ids, and `here`, `channel` or `everyone`. */
export function pings({ text = '', blocks = [] }: Shown): string[] {
  const found = (source: string, pattern: RegExp) => [...source.matchAll(pattern)].map((match) => match[1]!);
  const marked = (source: string) =>
    found(source, /<(?:@|!subteam\^|!(?=here|channel|everyone))(\w+)(?:\|[^>]*)?>/g);
  const inBlocks = objectsIn(blocks).flatMap((node) => {
    if (node.type !== 'mrkdwn' && node.type !== 'markdown') return mentioned(node) ?? [];
    return [
      ...marked(node.text),
      ...(node.verbatim ? [] : found(node.text, /\B@(here|channel|everyone)\b/g)),
    ];
  });
  return [...new Set([...marked(text), ...inBlocks])];
}
