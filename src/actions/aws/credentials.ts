import type { STSClient } from '@aws-sdk/client-sts';
import { Refusal } from '../../core/refusal.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import { msg } from '../../text/message.ts';
import { describeError } from './errors.ts';

export type Credentials = Awaited<ReturnType<STSClient['config']['credentials']>>;

/** From the SDK's usual chain, which `sts` holds and refreshes. */
export async function ownCredentials(sts: STSClient): Promise<Credentials> {
  try {
    return await sts.config.credentials();
  } catch (error) {
    throw new Refusal('invalid', msg('aws.noCredentials', { cause: describeError(error) }));
  }
}

export async function assumeRole(
  sts: STSClient,
  role: string,
  connection: AwsConnection,
): Promise<Credentials> {
  await ownCredentials(sts);
  const { AssumeRoleCommand } = await import('@aws-sdk/client-sts');
  const input = { RoleArn: role, RoleSessionName: 'runbook-bot', ExternalId: connection.external_id };
  try {
    const { Credentials: issued } = await sts.send(new AssumeRoleCommand(input));
    if (!issued?.AccessKeyId || !issued.SecretAccessKey) throw new Error('The reply holds no credentials.');
    return {
      accessKeyId: issued.AccessKeyId,
      secretAccessKey: issued.SecretAccessKey,
      sessionToken: issued.SessionToken,
      expiration: issued.Expiration,
    };
  } catch (error) {
    throw new Refusal('forbidden', msg('aws.cannotAssumeRole', { role, cause: describeError(error) }));
  }
}

export async function ownAccount(sts: STSClient): Promise<string> {
  await ownCredentials(sts);
  const { GetCallerIdentityCommand } = await import('@aws-sdk/client-sts');
  try {
    const { Account } = await sts.send(new GetCallerIdentityCommand({}));
    if (!Account) throw new Error('The reply names no account.');
    return Account;
  } catch (error) {
    throw new Refusal('forbidden', msg('aws.unknownAccount', { cause: describeError(error) }));
  }
}
