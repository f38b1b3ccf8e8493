import { type DestinationStream, type Logger, pino } from 'pino';
import { shorten } from '../text/shorten.ts';

export type Log = Logger;

const HIDDEN = '[hidden]';
const LONGEST_MESSAGE = 1000;
const DEEPEST_CAUSE = 3;
const MOST_CAUSES = 5;
/** A shorter one would match ordinary words and numbers. */
const SHORTEST_SECRET = 8;

/** They are applied to a line of JSON, so none may take in a quote or a backslash. */
const SECRET_SHAPES = [
  /(?<=:\/\/)[^\s/"\\]+(?=@)/g,
  /(?<=[?&][\w.-]{1,40}=)[^\s&"\\]+/g,
  /(?<=Bearer |Basic )[\w.~+/=-]{16,}/g,
  /(?<=hooks\.slack\.com\/)[\w/-]+/g,
  /(?:xox[a-z]|xapp)-[\w-]+/g,
  /eyJ[\w-]{8,2000}\.[\w.-]+/g,
  /rba?_[0-9a-f]{64}/g,
];

/** JSON lines on stderr, which leaves stdout to what a command prints. No line holds any of `secrets`. */
export function createLog(
  level: string,
  secrets: readonly string[] = [],
  destination: DestinationStream = process.stderr,
): Log {
  const known = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .map((secret) => JSON.stringify(secret).slice(1, -1));
  const streamWrite = (line: string): string =>
    [...known, ...SECRET_SHAPES].reduce<string>((text, secret) => text.replaceAll(secret, HIDDEN), line);
  return pino({ level, serializers: { err: describeError }, hooks: { streamWrite } }, destination);
}

/** Libraries hang requests, headers, bodies and documents on their errors, so only what is named here is kept. */
function describeError(error: unknown, depth = 0): object {
  const { name, message, code, status, statusCode, stack, cause, original, errors } = Object(error);
  const isError = typeof message === 'string';
  const causes = [cause ?? original ?? [], Array.isArray(errors) ? errors : []].flat().slice(0, MOST_CAUSES);
  return {
    type: plain(name) ?? typeof error,
    message: shorten(withoutQuotedData(isError ? message : String(plain(error) ?? '')), LONGEST_MESSAGE),
    code: plain(code),
    status: plain(status ?? statusCode),
    stack: typeof stack === 'string' ? stack.match(/(?<=^ {4})at .*/gm)?.join('\n') : undefined,
    causes:
      depth < DEEPEST_CAUSE && causes.length > 0
        ? causes.map((each) => describeError(each, depth + 1))
        : undefined,
  };
}

/** MongoDB quotes a duplicate key, the Bot Framework a reply's body, and `JSON.parse` the text at fault. */
function withoutQuotedData(message: string): string {
  return message.replace(/\{.*/s, HIDDEN).replace(/^Unexpected token .*(?= is not valid JSON)/s, HIDDEN);
}

function plain(value: unknown): string | number | undefined {
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}
