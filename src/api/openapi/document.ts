import { STATUS_CODES } from 'node:http';
import type { JsonObject } from '../../core/json.ts';
import { PROJECT } from '../route.ts';
import { HEADERS, keyOf, OPERATIONS, type Operation, SECURITY_SCHEMES } from './operations.ts';
import { REPLIES, type Success } from './replies/index.ts';
import { problem } from './replies/values.ts';
import { createSchemas, type Schemas } from './schemas.ts';

const PARAMETER = /:(\w+)/g;
const TEXT = { type: 'string' };

const PROBLEMS = {
  401: 'No valid identity.',
  403: 'No right to do this.',
  404: 'It is not in this project.',
  409: 'It is in the wrong state.',
  413: 'The body is too large.',
  422: 'The request is invalid; `errors` says where.',
  429: 'Too many requests; `Retry-After` says how many seconds to wait.',
  default: 'The request could not be read, or the server failed.',
};

const REPLY_HEADERS = {
  ETag: { description: "The runbook's version, for `If-Match`.", schema: TEXT },
  'Set-Cookie': { description: 'The session.', schema: TEXT },
};

export function openApiDocument(publicUrl: string): object {
  const schemas = createSchemas();
  const paths: Record<string, object> = {};
  for (const operation of OPERATIONS) {
    const path = operation.path.replace(PARAMETER, '{$1}');
    paths[path] = { ...paths[path], [operation.method]: describe(operation, schemas) };
  }
  const content = { 'application/problem+json': { schema: schemas.ofReply(problem) } };
  return {
    openapi: '3.1.0',
    info: {
      title: 'Runbook API',
      version: '1',
      description: 'Texts in replies are in English or Japanese, by `Accept-Language`.',
    },
    servers: [{ url: `${publicUrl}/api/v1` }],
    security: [{ token: [] }, { session: [] }],
    paths,
    components: {
      securitySchemes: SECURITY_SCHEMES,
      responses: forEachProblem((_, description) => ({ description, content })),
      schemas: schemas.components,
    },
  };
}

function describe(operation: Operation, schemas: Schemas): object {
  const { summary, security, isJsonOnly, body = operation.document } = operation;
  const [resource = 'projects', ...rest] = operation.path.replace(PROJECT, '').match(/\w+/g) ?? [];
  const words = [resource, ...rest].map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  const operationId = operation.method + (operation.path === PROJECT ? 'Project' : words.join(''));
  const media = body && { schema: schemas.ofRequest(body, operationId) };
  const success = REPLIES[keyOf(operation)];
  return {
    operationId,
    summary,
    tags: [resource],
    security: security?.map((scheme) => ({ [scheme]: [] })),
    parameters: parametersOf(operation, schemas),
    requestBody: media && {
      required: true,
      content: { 'application/json': media, 'application/yaml': isJsonOnly ? undefined : media },
    },
    responses: {
      ...(success && successes(success, schemas)),
      ...forEachProblem((status) => ({ $ref: `#/components/responses/${status}` })),
    },
  };
}

function parametersOf(operation: Operation, schemas: Schemas): object[] {
  const { path, query } = operation;
  const { properties, required } = query ? schemas.ofRequest(query, 'query') : ({} as JsonObject);
  const header = HEADERS[keyOf(operation)];
  return [
    ...[...path.matchAll(PARAMETER)].map(([, name]) => ({ name, in: 'path', required: true, schema: TEXT })),
    ...Object.entries(properties ?? {}).map(([name, schema]) => ({
      name,
      in: 'query',
      required: Array.isArray(required) && required.includes(name),
      // A list is sent with commas.
      explode: false,
      schema,
    })),
    ...(header ? [{ ...header, in: 'header', schema: TEXT }] : []),
  ];
}

function successes({ schema, statuses, type, header }: Success, schemas: Schemas): object {
  const reply = {
    headers: header && { [header]: REPLY_HEADERS[header] },
    content: schema && { [type ?? 'application/json']: { schema: schemas.ofReply(schema) } },
  };
  const codes = statuses ?? [schema ? 200 : 204];
  return Object.fromEntries(codes.map((code) => [code, { description: STATUS_CODES[code], ...reply }]));
}

function forEachProblem(make: (status: string, description: string) => object): object {
  return Object.fromEntries(
    Object.entries(PROBLEMS).map(([status, description]) => [status, make(status, description)]),
  );
}
