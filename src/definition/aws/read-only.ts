import { anyOf, isService, parseAction } from './services.ts';

const READING = /^(describe|list|get|head|lookup|filter|query|scan|search|batchget)/;

const readsUnderAnotherName = anyOf({
  dynamodb: 'TransactGetItems',
  iam: 'Simulate*',
  logs: 'TestMetricFilter TestTransformer',
  rds: 'DownloadDBLogFilePortion',
  route53: 'TestDNSAnswer',
  sns: 'CheckIfPhoneNumberIsOptedOut',
});

/** Each call issues a credential. */
const onlySoundsLikeReading = anyOf({ ssm: 'GetAccessToken GetDeployablePatchSnapshotForInstance' });

/** Whether an action such as `rds:DescribeDBInstances` only reads, and so is safe to repeat. */
export function isReadOnlyAction(written: string): boolean {
  const action = parseAction(written);
  if (!action || !isService(action.service) || onlySoundsLikeReading(action)) return false;
  return READING.test(action.operation) || readsUnderAnotherName(action);
}
