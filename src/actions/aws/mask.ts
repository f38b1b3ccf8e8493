import { type Shape, structureName } from './operation.ts';

/** Secrets and presigned addresses that the SDK's schema does not mark. */
const UNMARKED =
  /\.(UserData|ClientSecret|activationCode|TokenValue)$|^(FunctionCodeLocation|LayerVersionContentOutput|GetTrustStore\w+)\.Location$|^(AttachmentContent\.Url|License\.token)$/;

/** Marked as sensitive, but no secret, and often the very thing that a step asks for. */
const HARMLESS = [
  /\.(Comment|Description|IPAddress|IpAddress|\w*KMS\w*KeyI[dD]|LogFileData|credentialsParameter)$/,
  /^(InvocationResponse\.Payload|KeyValuePair\.name|\w+Error\.Message|DescribeBudget\w+\.NextToken)$/,
  /\.AccountName$|^(Account|DelegatedAdministrator)\.Name$|^BillingView\w*\.(name|description)$/,
];

const PARAMETER_VALUE = /^Parameter(History)?\.Value$/;
const SECRET_OPTION = /token|(api|license|shared)[-_]?key|passw|secret|^header$/i;

/** Whether a member of a reply is hidden. Inside a hidden member everything is, but for what is harmless. */
export function isSecret(
  parent: Shape,
  name: string,
  holder: Record<string, unknown>,
  inSecret: boolean,
): boolean {
  const id = `${structureName(parent)}.${name}`;
  if (PARAMETER_VALUE.test(id)) return holder.Type === 'SecureString';
  if (HARMLESS.some((pattern) => pattern.test(id))) return false;
  return inSecret || UNMARKED.test(id) || isMarked(parent.getMemberSchema(name));
}

/** Whether one entry of a map is hidden. An ECS log driver's options hold its key, beside what a step may ask for. */
export function isSecretEntry(map: Shape, key: string): boolean {
  return map.getMemberName() === 'options' && SECRET_OPTION.test(key);
}

function isMarked(shape: Shape): boolean {
  if (shape.getMergedTraits().sensitive) return true;
  return (shape.isListSchema() || shape.isMapSchema()) && isMarked(shape.getValueSchema());
}
