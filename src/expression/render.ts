import { isJsonObject, type Json, type JsonObject, mapValues, own } from '../core/json.ts';
import { nested, resetBudget } from './budget.ts';
import { ExpressionError } from './error.ts';
import { type Frame, interpret, type Scope } from './interpret.ts';
import { isTrue } from './python/collections.ts';
import { toJson } from './python/json.ts';
import { NO_ELSE } from './python/values.ts';
import { execute, type Part, textParts, write } from './statements.ts';
import { hasMarkup, normalizeNewlines, onlyPrint, parseExpression, parseTemplate } from './syntax/parse.ts';
import type { Expression, Statement } from './syntax/tree.ts';

/** The value of a bare expression. One pair of `{{ }}` around it is accepted. It has no placeholders. */
export function evaluate(expression: string, { names, now }: Scope): Json {
  resetBudget();
  return jsonOf(parseExpression(expression), { names, now });
}

export function holds(condition: string, { names, now }: Scope): boolean {
  resetBudget();
  return isTrue(interpret(parseExpression(condition), { scope: { names, now } }));
}

export function renderText(template: string, scope: Scope): string {
  resetBudget();
  return textOf(template, scope);
}

export function renderParts(template: string, scope: Scope): Part[] {
  resetBudget();
  return partsOf(template, scope);
}

/** Renders every string in a value, on one budget. A string that is one `{{ … }}` keeps its value's type. */
export function renderValue(value: Json, scope: Scope): Json {
  resetBudget();
  return renderDeep(value, scope);
}

/** `renderValue`, for a map. */
export function renderFields(fields: JsonObject, scope: Scope): JsonObject {
  resetBudget();
  return mapValues(fields, (value) => renderDeep(value, scope));
}

/** For previews: what can't be evaluated yet stays as written, and so does what `isWithheld`. */
export function renderKnown(
  template: string,
  scope: Scope,
  isWithheld?: (source: string) => boolean,
): string {
  resetBudget();
  const frame: Frame = { scope };
  const render = (statement: Statement): string => {
    const parts: Part[] = [];
    execute(statement, frame, parts);
    return concatenate(parts);
  };
  const renderOrKeep = (statement: Statement): string => {
    const child = statement.typename === 'Output' ? statement.children[0] : undefined;
    if (child?.typename !== 'Print') return render(statement);
    return isWithheld?.(child.source) ? child.source : orElse(() => render(statement), child.source);
  };
  return orElse(() => {
    const { children } = parseTemplate(template);
    // A tag could pass a withheld value on under another name.
    const hasTags = children.some(({ typename }) => typename !== 'Output');
    return hasTags && isWithheld?.(template) ? template : children.map(renderOrKeep).join('');
  }, template);
}

function orElse(render: () => string, written: string): string {
  try {
    return render();
  } catch (error) {
    if (error instanceof ExpressionError) return written;
    throw error;
  }
}

function renderDeep(value: Json, scope: Scope): Json {
  if (Array.isArray(value)) return nested(() => value.map((item) => renderDeep(item, scope)));
  if (isJsonObject(value)) return nested(() => mapValues(value, (item) => renderDeep(item, scope)));
  if (typeof value !== 'string') return value;
  const whole = hasMarkup(value) ? onlyPrint(parseTemplate(value))?.value : onlyPlaceholder(value, scope);
  return whole ? jsonOf(whole, scope) : textOf(value, scope);
}

/** A string that is exactly `{item}` stands for `{{ item }}`. */
function onlyPlaceholder(text: string, { placeholders, names }: Scope): Expression | undefined {
  if (!placeholders || !text.startsWith('{') || !text.endsWith('}')) return undefined;
  const name = text.slice(1, -1);
  const isKnown = own(placeholders, name) !== undefined && own(names, name) !== undefined;
  return isKnown ? { typename: 'Symbol', value: name } : undefined;
}

function jsonOf(expression: Expression, scope: Scope): Json {
  const value = interpret(expression, { scope });
  return value === NO_ELSE ? '' : toJson(value);
}

function textOf(template: string, scope: Scope): string {
  return template.includes('{') ? concatenate(partsOf(template, scope)) : normalizeNewlines(template);
}

function partsOf(template: string, scope: Scope): Part[] {
  const parts: Part[] = [];
  if (hasMarkup(template)) execute(parseTemplate(template), { scope }, parts);
  else write(textParts(normalizeNewlines(template), scope), parts);
  return parts;
}

function concatenate(parts: readonly Part[]): string {
  return parts.map((part) => part.text).join('');
}
