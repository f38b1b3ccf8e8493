import { asText, isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Part, renderParts, renderValue, type Scope } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { encodePairs, encodePart } from './url.ts';

export interface Body {
  text: string;
  type: string;
}

const JSON_TYPE = 'application/json';
const TEXT_TYPE = 'text/plain; charset=utf-8';
const FORM = /^\s*application\/x-www-form-urlencoded/i;
const STARTS_AS_JSON = /^\s*(\{\s*"|\[\s*[{"])/;
const JSON_SCALAR = /^(-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|true|false|null)$/;
const PYTHON_WORDS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);

export function isJsonType(type: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(type);
}

/** `declared` is the content type that the step or its connection sets. */
export function renderBody(body: Json, scope: Scope, declared: string | undefined): Body {
  const parts = typeof body === 'string' ? renderParts(body, scope) : [];
  const [first] = parts;
  const type = declared ?? (isWrittenAsJson(parts) ? JSON_TYPE : TEXT_TYPE);
  if (parts.length > 1 || first?.literal) return { text: assemble(parts, type), type };

  // Data, or one value that is the whole body and keeps its type.
  const value = renderValue(body, scope);
  if (typeof value === 'string') return { text: value, type };
  if (FORM.test(type) && isJsonObject(value)) return { text: encodeFields(value), type };
  return { text: JSON.stringify(value), type: declared ?? JSON_TYPE };
}

/** As a query or a form. A list repeats its name. */
export function encodeFields(fields: JsonObject): string {
  return encodePairs(
    Object.entries(fields).flatMap(([name, value]) =>
      (Array.isArray(value) ? value.flat() : [value]).map((item) => [name, asText(item)] as const),
    ),
  );
}

/** Judged by all that is written before the first value, which an `if` or a `for` may have cut into several parts. */
function isWrittenAsJson(parts: readonly Part[]): boolean {
  let opening = '';
  for (const { literal, text } of parts) {
    if (!literal) break;
    opening += text;
  }
  return STARTS_AS_JSON.test(opening) || parts[0]?.lastFilter === 'tojson';
}

function assemble(parts: readonly Part[], type: string): string {
  if (isJsonType(type)) return assembleJson(parts);
  return parts.map((part) => (FORM.test(type) ? encodePart(part) : part.text)).join('');
}

function assembleJson(parts: readonly Part[]): string {
  let isInString = false;
  let json = '';
  for (const { text, literal, lastFilter } of parts) {
    if (literal || lastFilter === 'safe') {
      for (const [token] of text.matchAll(/\\.|"/gs)) if (token === '"') isInString = !isInString;
      json += text;
    } else if (isInString) json += JSON.stringify(text).slice(1, -1);
    else json += lastFilter === 'tojson' ? text : bareValue(text);
  }
  return json;
}

/** A value outside quotes becomes exactly one JSON value. */
function bareValue(text: string): string {
  // Here a printed list can't be told from a text that looks like one.
  if (/^[[{]/.test(text)) throw new Refusal('invalid', msg('actions.needsTojson'));
  return PYTHON_WORDS.get(text) ?? (JSON_SCALAR.test(text) ? text : JSON.stringify(text));
}
