import { own } from '../../core/json.ts';

/** The services that an `aws` step can call, by IAM prefix. A closed list is also the best deny rule. */
export const SERVICES = [
  'account',
  'application-autoscaling',
  'autoscaling',
  'billing',
  'budgets',
  'ce',
  'cloudfront',
  'cloudtrail',
  'cloudwatch',
  'dynamodb',
  'ec2',
  'ecs',
  'eks',
  'elasticache',
  'elasticloadbalancing',
  'iam',
  'lambda',
  'logs',
  'organizations',
  'rds',
  'route53',
  's3',
  'sns',
  'sqs',
  'ssm',
] as const;

export type Service = (typeof SERVICES)[number];

/** Names from the command line, the SDKs and the console, without their hyphens. */
const ALIASES: Record<string, Service> = {
  applicationautoscaling: 'application-autoscaling',
  cloudwatchlogs: 'logs',
  costexplorer: 'ce',
  elasticloadbalancingv2: 'elasticloadbalancing',
  elbv2: 'elasticloadbalancing',
  monitoring: 'cloudwatch',
  s3api: 's3',
  systemsmanager: 'ssm',
};

export interface ActionName {
  /** The IAM prefix of a service that we ship; any other as written, in lower case without hyphens. */
  service: string;
  /** Folded, so that every spelling of one operation is judged alike. */
  operation: string;
  /** `service:operation`, which is what the rules match. */
  id: string;
}

const ACTION = /^([a-z][\w-]{0,63}) *: *([a-z][\w-]{0,127})$/i;
const PATTERN = /^(\*|[a-z][\w-]{0,63}) *: *([a-z*][\w*-]{0,127})$/i;

/** `RebootDBInstance`, `reboot_db_instance` and `reboot-db-instance` fold to the same text. */
export function fold(name: string): string {
  return name.replace(/[-_]/g, '').toLowerCase();
}

export function isService(name: string): name is Service {
  return SERVICES.some((service) => service === name);
}

/** Reads `rds:RebootDBInstance`. ASCII only, so no look-alike letter slips past a rule. */
export function parseAction(written: string): ActionName | undefined {
  return parse(ACTION, written);
}

/** As `parseAction`, where the operation may hold `*` and the service may be `*`. A lone `*` is every action. */
export function parsePattern(written: string): ActionName | undefined {
  return parse(PATTERN, written.trim() === '*' ? '*:*' : written);
}

export function matchesPattern(pattern: ActionName, action: ActionName): boolean {
  if (pattern.service !== '*' && pattern.service !== action.service) return false;
  const [first = '', ...middle] = pattern.operation.split('*');
  const last = middle.pop();
  if (last === undefined) return first === action.operation;
  if (!action.operation.startsWith(first)) return false;
  let end = first.length;
  for (const part of middle) {
    const start = action.operation.indexOf(part, end);
    if (start < 0) return false;
    end = start + part.length;
  }
  return action.operation.slice(end).endsWith(last);
}

function parse(form: RegExp, written: string): ActionName | undefined {
  const [, prefix, name] = form.exec(written.trim()) ?? [];
  if (prefix === undefined || name === undefined) return undefined;
  const service = own(ALIASES, fold(prefix)) ?? fold(prefix);
  const operation = fold(name);
  return { service, operation, id: `${service}:${operation}` };
}

/** A test for a list of patterns of our own, such as `{ ec2: 'Purchase* CopyImage' }`. */
export function anyOf(table: Record<string, string>): (action: ActionName) => boolean {
  const patterns = Object.entries(table).flatMap(([service, operations]) =>
    operations.split(/\s+/).flatMap((operation) => parsePattern(`${service}:${operation}`) ?? []),
  );
  return (action) => patterns.some((pattern) => matchesPattern(pattern, action));
}
