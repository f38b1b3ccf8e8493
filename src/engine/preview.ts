import { isCredentialName } from '../core/credentials.ts';
import { isJsonObject, type Json, mapValues } from '../core/json.ts';
import type { Step, StepOf } from '../definition/schema/steps.ts';
import { scriptOf } from '../definition/sources.ts';
import {
  ExpressionError,
  fillPlaceholders,
  renderKnown,
  renderValue,
  type Scope,
} from '../expression/index.ts';
import { shorten } from '../text/shorten.ts';
import type { Preview } from './step-state.ts';

const TARGET_LENGTH = 500;
const DETAIL_LENGTH = 2000;
/** The names after a dot or an opening bracket and quote: `password` in `steps.mint.password`. */
const FIELD_READ = /(?<=\.|\[['"])[\w-]+/g;

/**
 * What a step will send. What is not known yet stays as written, and secrets are never known here. A whole channel
 * reads this, so a value that comes from or goes to a name like a credential's stays as written too.
 */
export function previewOf(step: Step, scope: Scope): Preview {
  const { target, detail } = describe(step, scope);
  return {
    connection: 'connection' in step && step.connection ? renderKnown(step.connection, scope) : undefined,
    target: target ? shorten(target, TARGET_LENGTH) : undefined,
    detail: detail ? shorten(detail, DETAIL_LENGTH) : undefined,
  };
}

function describe(step: Step, scope: Scope): Preview {
  const show = (value: Json | undefined): string =>
    value === undefined ? '' : readable(filler(scope)(value));
  switch (step.type) {
    case 'command':
    case 'script':
      return {
        target: show(step.instance ?? step.targets?.ids ?? step.targets?.tags),
        detail: commandText(step, scope),
      };
    case 'http': {
      const known = filler(scope);
      const query = Object.entries(step.query).map(
        ([name, value]) => `${name}=${readable(known(value, name))}`,
      );
      const url = query.length > 0 ? `${show(step.url)}?${query.join('&')}` : show(step.url);
      return { target: `${step.method} ${url}`, detail: show(step.body) };
    }
    case 'aws':
      return { target: `${step.action} ${show(step.region)}`.trim(), detail: show(step.params) };
    case 'call':
      return { target: step.runbook, detail: show(step.inputs) };
    case 'for_each':
      return { target: show(step.items) };
    case 'notify':
      return { detail: show(step.message) };
    default:
      return {};
  }
}

function commandText(step: StepOf<'command' | 'script'>, scope: Scope): string {
  const known = filler(scope);
  const env = Object.entries(step.env).map(
    ([name, value]) => `${name}=${JSON.stringify(known(value, name))}`,
  );
  return [...env, fillPlaceholders(scriptOf(step), scope.placeholders ?? {})].join('\n');
}

/** Fills in templates until there is more than a preview shows: each has a budget, but nothing bounds their sum. */
function filler(scope: Scope): (value: Json, name?: string) => Json {
  let room = DETAIL_LENGTH;
  return function known(value, name = ''): Json {
    if (isCredentialName(name)) return value;
    if (Array.isArray(value)) return value.map((item) => known(item));
    if (isJsonObject(value)) return mapValues(value, known);
    if (typeof value !== 'string' || room < 0) return value;
    const filled = fill(value, scope);
    room -= readable(filled).length;
    return filled;
  };
}

function fill(template: string, scope: Scope): Json {
  if (readsCredential(template)) return renderKnown(template, scope, readsCredential);
  try {
    return renderValue(template, scope);
  } catch (error) {
    if (error instanceof ExpressionError) return renderKnown(template, scope);
    throw error;
  }
}

function readsCredential(source: string): boolean {
  return source.match(FIELD_READ)?.some(isCredentialName) ?? false;
}

function readable(value: Json): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value.join(', ');
  return isJsonObject(value) && Object.keys(value).length === 0 ? '' : JSON.stringify(value);
}
