import type {
  GetCommandInvocationResult,
  InstanceInformation,
  InstanceInformationStringFilter,
  SSMClient,
} from '@aws-sdk/client-ssm';
import { Refusal } from '../../core/refusal.ts';
import { isRejection, isThrottled, neverConnected } from '../aws/errors.ts';
import type { Wrapped } from './wrapper.ts';

export type Invocation = GetCommandInvocationResult;

/** The five calls that commands need. Each is made once; the callers decide what is safe to repeat. */
export interface SsmApi {
  /** Stops reading once it has more than `limit`. */
  describe(filters: InstanceInformationStringFilter[], limit: number): Promise<InstanceInformation[]>;
  send(instance: string, wrapped: Wrapped, comment: string, timeoutSeconds: number): Promise<string>;
  /** The commands with this comment. Reads only as many pages as are asked for. */
  list(comment: string, sentAt: number): AsyncIterable<{ instance: string; commandId: string }>;
  invocation(instance: string, commandId: string): Promise<Invocation>;
  cancel(commandId: string): Promise<unknown>;
}

const PAGE_SIZE = 50;
const SHORTEST_DELIVERY_SECONDS = 30;
/** AWS accepts a signature from a clock that is this far off. */
const CLOCK_SKEW_MS = 15 * 60_000;
const BRIEFLY = { requestTimeout: 10_000 };

export async function openSsmApi(client: SSMClient): Promise<SsmApi> {
  const sdk = await import('@aws-sdk/client-ssm');
  const paging = (): { client: SSMClient; pageSize: number } => ({ client, pageSize: PAGE_SIZE });
  return {
    async describe(Filters, limit) {
      const found: InstanceInformation[] = [];
      for await (const page of sdk.paginateDescribeInstanceInformation(paging(), { Filters }, BRIEFLY)) {
        found.push(...(page.InstanceInformationList ?? []));
        if (found.length > limit) break;
      }
      return found;
    },

    async send(instance, { document, lines }, comment, timeoutSeconds) {
      const seconds = Math.ceil(timeoutSeconds);
      const { Command } = await client.send(
        new sdk.SendCommandCommand({
          InstanceIds: [instance],
          DocumentName: document,
          Comment: comment,
          TimeoutSeconds: Math.max(seconds, SHORTEST_DELIVERY_SECONDS),
          Parameters: { commands: lines, executionTimeout: [String(seconds)] },
        }),
      );
      if (!Command?.CommandId) throw new Error('SendCommand gave no CommandId');
      return Command.CommandId;
    },

    async *list(comment, sentAt) {
      const since = new Date(sentAt - CLOCK_SKEW_MS).toISOString().replace(/\.\d+/, '');
      // Asking by `InstanceId` would miss a command that is still pending.
      const input = { Filters: [{ key: 'InvokedAfter' as const, value: since }] };
      for await (const { Commands = [] } of sdk.paginateListCommands(paging(), input, BRIEFLY)) {
        for (const { Comment, CommandId: commandId, InstanceIds: [instance] = [] } of Commands)
          if (Comment === comment && instance && commandId) yield { instance, commandId };
      }
    },

    invocation: (InstanceId, CommandId) =>
      client.send(new sdk.GetCommandInvocationCommand({ InstanceId, CommandId }), BRIEFLY),

    cancel: (CommandId) => client.send(new sdk.CancelCommandCommand({ CommandId }), BRIEFLY),
  };
}

/** AWS, or our own credentials, said no; asking again would get the same answer. */
export function isRefused(error: unknown): boolean {
  return error instanceof Refusal || (isRejection(error) && !isThrottled(error));
}

/** After any other error, a 500 too, AWS may have accepted the request. */
export function wasNotAccepted(error: unknown): boolean {
  return isRefused(error) || isThrottled(error) || neverConnected(error);
}
