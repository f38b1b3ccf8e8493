import { createAwsClients } from '../../actions/aws/clients.ts';
import type { Finding } from '../../core/finding.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import { msg } from '../../text/message.ts';
import { faultOf } from './fault.ts';

const AWS_SETTING = /^AWS_(ACCESS_KEY_ID|PROFILE|ROLE_ARN|(DEFAULT_)?REGION|CONTAINER_CREDENTIALS_\w+)$/;

/** Finds the bot's own credentials, and assumes each connection's role. With no sign of AWS, it asks nobody. */
export async function checkAws(connections: readonly [name: string, AwsConnection][]): Promise<Finding[]> {
  const { env } = process;
  if (connections.length === 0 && !Object.keys(env).some((name) => AWS_SETTING.test(name) && env[name]))
    return [];
  const region = connections[0]?.[1].region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1');
  const clients = createAwsClients();
  try {
    const account = await clients.account({
      type: 'aws',
      region,
      mode: 'allowlist',
      actions: [],
      workers: 'open',
    });
    const roles = connections.map(async ([name, connection]): Promise<Finding> => {
      try {
        await clients.ssm(connection);
        return {
          ok: true,
          message: msg('cli.connectionOk', { name, account: await clients.account(connection) }),
        };
      } catch (error) {
        return { ok: false, message: msg('cli.connectionFault', { name, reason: faultOf(error).message }) };
      }
    });
    return [{ ok: true, message: msg('cli.awsOk', { account }) }, ...(await Promise.all(roles))];
  } finally {
    clients.close();
  }
}
