import express, { type Request, type RequestHandler } from 'express';
import type { z } from 'zod';
import { Refusal } from '../core/refusal.ts';
import { LIMITS } from '../definition/limits.ts';
import { invalid, parseOrRefuse } from '../definition/problems.ts';
import { type ReadDocument, readDocument } from '../definition/read.ts';
import { msg } from '../text/message.ts';

/** One reader takes both YAML and JSON, so only the content type's charset matters. */
export const readText: RequestHandler = express.text({ type: () => true, limit: LIMITS.fileBytes });

export function textOf(request: Request): string {
  return request.body ?? '';
}

export function documentOf(request: Request): ReadDocument {
  if (textOf(request).trim()) return readDocument(textOf(request));
  throw invalid([{ path: [], message: msg('api.emptyBody'), line: 1, column: 1 }]);
}

export function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Body {
  const document = documentOf(request);
  try {
    return parseOrRefuse(schema, document.value);
  } catch (error) {
    throw located(error, document);
  }
}

/** Gives each problem of a refusal its line and column in the body. */
export function located(error: unknown, document: ReadDocument | undefined): unknown {
  if (!document || !(error instanceof Refusal)) return error;
  return new Refusal(error.kind, error.reason, error.problems.map(document.locate));
}
