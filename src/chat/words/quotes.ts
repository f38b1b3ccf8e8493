/** Phones curl quotes, and after `=` they often curl the opening one the wrong way. */
const FAMILIES = [
  { straight: '"', curly: '“”„＂' },
  { straight: "'", curly: '‘’＇' },
];
const AT_WORD_END = /^(\s|$|[.。．](\s|$))/;

export interface Quoted {
  value: string;
  rest: string;
}

export function opensQuote(text: string): boolean {
  return familyOf(text.charAt(0)) !== undefined;
}

/** Reads the quoted value that a text begins with. Undefined unless it closes at the end of a word. */
export function readQuoted(text: string): Quoted | undefined {
  const opener = text.charAt(0);
  const family = familyOf(opener);
  if (!family) return undefined;
  const { straight, curly } = family;
  // Quotes of the other style belong to the value, unless nothing else closes it.
  const alike = opener === straight ? straight : curly;
  const read = (closers: string): Quoted | undefined => readUntil(text.slice(1), closers, straight === "'");
  return read(alike) ?? read(straight + curly);
}

function familyOf(character: string): (typeof FAMILIES)[number] | undefined {
  return character
    ? FAMILIES.find(({ straight, curly }) => (straight + curly).includes(character))
    : undefined;
}

/** Backslashes escape only in front of a quote, so `"C:\logs\today"` needs no doubling. */
function readUntil(text: string, closers: string, allowsApostrophes: boolean): Quoted | undefined {
  let value = '';
  let slashes = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') {
      slashes++;
      continue;
    }
    const isQuote = closers.includes(character);
    value += '\\'.repeat(isQuote ? Math.floor(slashes / 2) : slashes);
    if (isQuote && slashes % 2 === 0) {
      const end = AT_WORD_END.exec(text.slice(at + 1, at + 3));
      if (end) return { value, rest: text.slice(at + 1 + end[0].length).trimStart() };
      if (!allowsApostrophes) return undefined;
    }
    value += character;
    slashes = 0;
  }
  return undefined;
}
