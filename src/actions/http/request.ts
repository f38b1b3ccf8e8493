import { asText } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { headerNameFault } from '../../definition/header-names.ts';
import type { HttpConnection } from '../../definition/schema/connection.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { renderFields, type Scope } from '../../expression/index.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { encodeFields, renderBody } from './body.ts';
import { isPublicHeader } from './mask.ts';
import { addQuery, renderUrl } from './url.ts';

/** It holds the connection's secrets, so it must never be shown or stored. */
export interface HttpRequest {
  method: StepOf<'http'>['method'];
  url: URL;
  /** By name in lower case. */
  headers: Map<string, string>;
  body?: Buffer;
}

/** Of a request, and of a reply once it is unpacked. */
export const MAX_BODY_BYTES = 1024 * 1024;
const MAX_HEAD_LENGTH = 64 * 1024;
const HEADER_VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;

/** Renders and checks a step's request, with no I/O. Throws a `Refusal` or an `ExpressionError`. */
export function renderHttpRequest(
  step: StepOf<'http'>,
  outer: Scope,
  connection: HttpConnection | undefined,
): HttpRequest {
  const scope = connection ? { ...outer, names: { ...outer.names, secrets: connection.secrets } } : outer;
  const url = renderUrl(step.url, scope, connection?.base_url);
  addQuery(url, encodeFields(renderFields(step.query, scope)));
  const headers = renderHeaders(step, scope, connection);
  let size = url.href.length;
  for (const [name, value] of headers) size += name.length + value.length;
  assertWithin('actions.headTooLarge', size, MAX_HEAD_LENGTH);
  if (step.body === undefined) return { method: step.method, url, headers };

  const { text, type } = renderBody(step.body, scope, headers.get('content-type'));
  assertWithin('actions.requestTooLarge', Buffer.byteLength(text), MAX_BODY_BYTES);
  return { method: step.method, url, headers: headers.set('content-type', type), body: Buffer.from(text) };
}

function renderHeaders(
  step: StepOf<'http'>,
  scope: Scope,
  connection: HttpConnection | undefined,
): Map<string, string> {
  // Some APIs refuse a request that has no user agent.
  const headers = new Map([['user-agent', 'runbook-bot']]);
  const add = (name: string, written: string): void => {
    // A value that a command printed ends in a line break, which no header can mean to have.
    const value = written.trim();
    const fault = headerNameFault(name);
    if (fault) throw new Refusal('invalid', fault);
    if (!HEADER_VALUE.test(value)) refuseHeader('actions.badHeaderValue', name);
    headers.set(name.toLowerCase(), value);
  };
  const fixed = Object.entries(connection?.headers ?? {});
  for (const [name, value] of fixed) add(name, value);
  for (const [name, value] of Object.entries(renderFields(step.headers, scope))) {
    const isFixed = fixed.some(([other]) => other.toLowerCase() === name.toLowerCase());
    if (isFixed && !isPublicHeader(name)) refuseHeader('actions.connectionHeader', name);
    add(name, asText(value));
  }
  return headers;
}

function refuseHeader(key: MessageKey, name: string): never {
  throw new Refusal('invalid', msg(key, { name: shorten(name, 100) }));
}

function assertWithin(key: MessageKey, size: number, limit: number): void {
  if (size > limit) throw new Refusal('too_large', msg(key, { size, limit }));
}
