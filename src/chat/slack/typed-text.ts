const CODE = /^```([^`].*)```$|^`([^`]+)`$/s;

/** What the person saw in their message box, without the mention of the bot. */
export function typedText(sent: string, botUser: string | undefined): string {
  const mention = new RegExp(`<@${botUser}(?:\\|[^<>]*)?>[:,、]?`);
  // Entities come second, or a typed `<b>` would be taken for Slack's own markup.
  const text = decode(sent.replace(mention, '').replace(/<([^<>]+)>/g, (_, inner) => unwrap(inner))).trim();
  const code = CODE.exec(text);
  return (code?.[1] ?? code?.[2] ?? text).trim();
}

function unwrap(inner: string): string {
  const [target = '', ...rest] = inner.split('|');
  const label = rest.join('|');
  if (/^[@#]/.test(target)) return label ? target.charAt(0) + label.replace(/^[@#]/, '') : target;
  if (target.startsWith('!')) return label || `@${target.slice(1)}`;
  // Slack abbreviates the label of a long pasted address.
  return label && !label.includes('…') ? label : target.replace(/^(mailto|tel):/, '');
}

function decode(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
