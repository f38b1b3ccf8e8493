import type { IncomingMessage } from 'node:http';
import { NormalizedSchema } from '@smithy/core/schema';
import type { Shape } from '../../../src/actions/aws/operation.ts';
import { PACKAGES } from '../../../src/actions/aws/packages.ts';
import { readForm, tag, writeXml, writeXmlError } from './query-protocol.ts';

/** One request in the Query, EC2 or JSON protocol, and how to answer it in kind. */
export interface Exchange {
  operation: string;
  input: any;
  contentType: string;
  reply(output: any): string;
  error(code: string, message: string): string;
}

/** Nothing for a REST request, whose operation is in its path. */
export async function decode(
  service: string,
  { headers }: IncomingMessage,
  body: string,
): Promise<Exchange | undefined> {
  const target = headers['x-amz-target'] as string | undefined;
  if (target) return decodeJson(service, target.split('.').at(-1)!, body, headers['content-type']!);
  return headers['content-type']?.includes('x-www-form-urlencoded') ? decodeForm(service, body) : undefined;
}

async function shapesOf(service: string, operation: string): Promise<Shape[]> {
  const Command = (await PACKAGES[service].load())[`${operation}Command`] as any;
  return new Command({}).schema.slice(4, 6).map(NormalizedSchema.of);
}

async function decodeJson(
  service: string,
  operation: string,
  body: string,
  contentType: string,
): Promise<Exchange> {
  const [, output] = await shapesOf(service, operation);
  return {
    operation,
    input: JSON.parse(body),
    contentType,
    reply: (value) => JSON.stringify(toWireJson(value, output)),
    error: (code, message) => JSON.stringify({ __type: code, message }),
  };
}

async function decodeForm(service: string, body: string): Promise<Exchange> {
  const { Action: operation, Version: _, ...rest } = Object.fromEntries(new URLSearchParams(body));
  const [inputShape, output] = await shapesOf(service, operation);
  const isEc2 = service === 'ec2';
  const fields = new Map(Object.entries(rest));
  const input = readForm(fields, inputShape, isEc2);
  if (fields.size > 0) throw new Error(`${operation} has no field ${[...fields.keys()]}.`);
  return {
    operation,
    input,
    contentType: 'text/xml',
    reply(value) {
      const members = writeXml(value, output);
      return tag(`${operation}Response`, isEc2 ? members : tag(`${operation}Result`, members));
    },
    error: (code, message) => writeXmlError(code, message, isEc2),
  };
}

/** A member that the real reply can't have throws. */
function toWireJson(value: any, shape: Shape): any {
  if (value === undefined || shape.isDocumentSchema()) return value;
  if (shape.isTimestampSchema()) return new Date(value).getTime() / 1000;
  if (shape.isListSchema()) return value.map((item) => toWireJson(item, shape.getValueSchema()));
  if (typeof value !== 'object') return value;
  const shapeOf = (name: string) =>
    shape.isMapSchema() ? shape.getValueSchema() : shape.getMemberSchema(name);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, toWireJson(item, shapeOf(name))]),
  );
}
