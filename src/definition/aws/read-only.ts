const READING = /^(describe|list|get|head|lookup|filter|query|scan|search|batch_?get)/i;

/** Whether an action such as `rds:DescribeDBInstances` only reads, and so is safe to repeat. */
export function isReadOnlyAction(action: string): boolean {
  return READING.test(action.slice(action.indexOf(':') + 1).trim());
}
