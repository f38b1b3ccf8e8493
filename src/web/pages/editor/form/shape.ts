import { z } from 'zod';
import { type Json, mapValues } from '../../../../core/json.ts';
import { expression, json, slug, stepName, template } from '../../../../definition/schema/values.ts';

type Syntax = 'plain' | 'template' | 'expression' | 'step' | 'runbook';

/** What a form needs to know of a schema. */
export type Shape =
  | { kind: 'text'; syntax: Syntax }
  | { kind: 'number' }
  /** Text, a number or a boolean. */
  | { kind: 'scalar' }
  | { kind: 'boolean' }
  | { kind: 'choice'; values: string[] }
  | { kind: 'object'; fields: Record<string, FieldShape> }
  | { kind: 'record'; item: Shape }
  | { kind: 'list'; item: Shape }
  | { kind: 'steps'; types: Map<string, ObjectShape> }
  | { kind: 'either'; options: Shape[] };

export type ObjectShape = Extract<Shape, { kind: 'object' }>;

export interface FieldShape {
  shape: Shape;
  isRequired: boolean;
  /** What it counts as when it is left out. */
  fallback?: Json;
}

type Schema = z.core.$ZodType;

export const ANY: Extract<Shape, { kind: 'either' }> = { kind: 'either', options: [{ kind: 'scalar' }] };
ANY.options.push({ kind: 'list', item: ANY }, { kind: 'record', item: ANY });

/** It starts with the schemas that mean more than their type says. */
const shapes = new Map<Schema, Shape>([
  [json, ANY],
  [template, { kind: 'text', syntax: 'template' }],
  [expression, { kind: 'text', syntax: 'expression' }],
  [stepName, { kind: 'text', syntax: 'step' }],
  [slug, { kind: 'text', syntax: 'runbook' }],
]);

export function objectShape(schema: z.ZodObject): ObjectShape {
  const known = shapes.get(schema);
  if (known?.kind === 'object') return known;
  const shape: ObjectShape = { kind: 'object', fields: mapValues(schema.shape, fieldOf) };
  shapes.set(schema, shape);
  return shape;
}

function shapeOf(schema: Schema): Shape {
  const shape = shapes.get(schema) ?? derive(schema);
  shapes.set(schema, shape);
  return shape;
}

function derive(schema: Schema): Shape {
  if (schema instanceof z.ZodPipe)
    return shapeOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return shapeOf(schema.unwrap());
  }
  if (schema instanceof z.ZodString) return { kind: 'text', syntax: 'plain' };
  if (schema instanceof z.ZodNumber) return { kind: 'number' };
  if (schema instanceof z.ZodBoolean) return { kind: 'boolean' };
  if (schema instanceof z.ZodEnum) return { kind: 'choice', values: schema.options.map(String) };
  if (schema instanceof z.ZodLiteral) return { kind: 'choice', values: [String(schema.value)] };
  if (schema instanceof z.ZodObject) return objectShape(schema);
  if (schema instanceof z.ZodRecord) return { kind: 'record', item: shapeOf(schema.valueType) };
  if (schema instanceof z.ZodArray) return listOf(schema.element);
  return schema instanceof z.ZodUnion ? unionOf(schema.options.map(shapeOf)) : ANY;
}

function fieldOf(schema: Schema): FieldShape {
  const leftOut = z.safeParse(schema, undefined);
  return {
    shape: shapeOf(schema),
    isRequired: !leftOut.success,
    fallback: json.safeParse(leftOut.data).data,
  };
}

function listOf(item: Schema): Shape {
  if (!(item instanceof z.ZodDiscriminatedUnion)) return { kind: 'list', item: shapeOf(item) };
  const options = item.options.filter((option) => option instanceof z.ZodObject);
  return { kind: 'steps', types: new Map(options.map((step) => [step.shape.type.value, objectShape(step)])) };
}

function unionOf(options: Shape[]): Shape {
  if (!options.every(({ kind }) => ['text', 'number', 'boolean'].includes(kind))) {
    return { kind: 'either', options: options.toSorted((a, b) => Number(isNested(a)) - Number(isNested(b))) };
  }
  // Text or a number, as a duration is, loses nothing by being text.
  return options.some(({ kind }) => kind === 'boolean')
    ? { kind: 'scalar' }
    : { kind: 'text', syntax: 'plain' };
}

export function isNested({ kind }: Shape): boolean {
  return ['object', 'record', 'list', 'steps'].includes(kind);
}

export function fits(shape: Shape, value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  if (shape.kind === 'either') return shape.options.some((option) => fits(option, value));
  if (Array.isArray(value)) return shape.kind === 'list' || shape.kind === 'steps';
  return typeof value === 'object' ? shape.kind === 'object' || shape.kind === 'record' : !isNested(shape);
}

/** What a new value starts as. */
export function blankOf(shape: Shape): Json {
  if (shape.kind === 'either') return shape.options[0] ? blankOf(shape.options[0]) : '';
  if (shape.kind === 'object' || shape.kind === 'record') return {};
  if (shape.kind === 'choice') return shape.values[0] ?? '';
  return isNested(shape) ? [] : '';
}
