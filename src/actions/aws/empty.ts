import { isJsonObject, type Json } from '../../core/json.ts';
import type { Problem } from '../../core/refusal.ts';
import { isReadOnlyAction } from '../../definition/aws/read-only.ts';
import type { Service } from '../../definition/aws/services.ts';
import type { Operation, Shape } from './operation.ts';

/** Their requests are form fields, which have no way to tell an empty list from none. */
const QUERY_PROTOCOL = new Set<Service>([
  'autoscaling',
  'ec2',
  'elasticache',
  'elasticloadbalancing',
  'iam',
  'rds',
  'sns',
]);

const SELECTS_MANY = /(filters?|filterlist|targets|ids|identifiers|names|arns)$/i;
const SELECTS_ONE = /(^id|Id|[iI]dentifier|[nN]ame|[aA]rn|ARN|^cluster|^service|^Key)$/;

/**
 * Whether AWS could take an empty value for "not given", and so for "all" or "the default". That is what a
 * template gives when the step before it found nothing.
 */
export function widensRequest(
  operation: Operation,
  shape: Shape,
  value: Json,
  path: Problem['path'],
): boolean {
  const last = path.at(-1);
  if (value === '') {
    const isSelector = path.length === 2 && SELECTS_ONE.test(String(last));
    return (
      shape.isStringSchema() &&
      (isSelector || SELECTS_MANY.test(String(typeof last === 'number' && path.at(-2))))
    );
  }
  const isList = Array.isArray(value) && shape.isListSchema();
  const isMap = isJsonObject(value) && (shape.isMapSchema() || shape.isStructSchema());
  if (!(isList || isMap) || Object.keys(value).length > 0) return false;
  return (
    QUERY_PROTOCOL.has(operation.service) ||
    path.some((name) => SELECTS_MANY.test(String(name))) ||
    (path.length === 2 && isReadOnlyAction(operation.action))
  );
}
