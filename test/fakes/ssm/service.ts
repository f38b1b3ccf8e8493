import { randomUUID } from 'node:crypto';
import { AwsError } from '../aws/index.ts';
import { type Execution, execute } from './agent.ts';
import type { Input } from './inputs.ts';

export interface Instance {
  id: string;
  platform?: 'Linux' | 'Windows';
  ping?: 'Online' | 'ConnectionLost' | 'Inactive';
  type?: 'EC2Instance' | 'ManagedInstance';
  tags?: Record<string, string>;
  /** For its commands; a PATH with stand-ins for `systemctl` and the like, say. */
  env?: Record<string, string>;
  ignoresCancel?: boolean;
  /** Its commands stay in progress, not yet run, until each one's `release`. */
  holds?: boolean;
  /** Ends each command with this result, and runs nothing. */
  answers?: Partial<Result>;
}

interface Result {
  status: 'InProgress' | 'Cancelling' | 'Success' | 'Failed' | 'TimedOut' | 'Cancelled';
  details?: string;
  code: number;
  stdout: string;
  stderr: string;
}

export interface Command extends Result {
  id: string;
  instance: string;
  comment: string;
  document: string;
  lines: string[];
  requestedAt: number;
  cancelRequests: number;
  release(): void;
}

/** Run Command: its instances, every command that it accepted, and its operations. */
export function createService(instances: Instance[], now: () => number, violations: string[]) {
  const commands: Command[] = [];
  const running = new Map<Command, Execution>();
  const instanceOf = (id: string) => instances.find((instance) => instance.id === id);
  const isOpen = ({ status }: Command) => status === 'InProgress' || status === 'Cancelling';

  async function run(command: Command, { platform, env }: Instance, timeoutSeconds: number) {
    if (command.status !== 'InProgress' || running.has(command)) return;
    const names = { SSM_COMMAND_ID: command.id, AWS_SSM_INSTANCE_ID: command.instance };
    const execution = execute(command.lines, platform === 'Windows', { ...names, ...env });
    running.set(command, execution);
    const timer = setTimeout(execution.kill, timeoutSeconds * 1000);
    const result = await execution.done;
    clearTimeout(timer);
    running.delete(command);
    if (result.code === 194) violations.push(`Exit code 194 would have rebooted ${command.instance}.`);
    const byCode = { 0: 'Success', 137: 'TimedOut' }[result.code] ?? 'Failed';
    const isCancelled = result.code === 137 && command.cancelRequests > 0;
    Object.assign(command, result, { status: isCancelled ? 'Cancelled' : byCode });
  }

  const operations = {
    DescribeInstanceInformation(input: Input<'DescribeInstanceInformation'>) {
      const found = instances.filter(({ id, tags }) =>
        input.Filters.every(({ Key, Values }) =>
          Values.includes(Key === 'InstanceIds' ? id : (tags?.[Key.slice(4)] ?? '')),
        ),
      );
      const described = found.map(({ id, platform = 'Linux', ping = 'Online', type = 'EC2Instance' }) => ({
        InstanceId: id,
        PlatformType: platform,
        PingStatus: ping,
        ResourceType: type,
      }));
      return pageOf('InstanceInformationList', described, input);
    },

    SendCommand({ InstanceIds: [id], DocumentName, Comment, Parameters }: Input<'SendCommand'>) {
      const instance = instanceOf(id);
      if (!instance || (instance.ping ?? 'Online') !== 'Online') {
        throw new AwsError('InvalidInstanceId', 'Instances not in a valid state for account');
      }
      if ((DocumentName === 'AWS-RunPowerShellScript') !== (instance.platform === 'Windows')) {
        throw new AwsError('UnsupportedPlatformType', `Cannot run ${DocumentName} on ${id}`);
      }
      const command: Command = {
        id: randomUUID(),
        instance: id,
        comment: Comment,
        document: DocumentName,
        lines: Parameters.commands,
        requestedAt: now(),
        cancelRequests: 0,
        status: 'InProgress',
        code: -1,
        stdout: '',
        stderr: '',
        release: () => void run(command, instance, Parameters.executionTimeout[0]),
      };
      commands.push(command);
      if (instance.answers) Object.assign(command, { status: 'Success', code: 0 }, instance.answers);
      else if (!instance.holds) command.release();
      return { Command: summaryOf(command) };
    },

    ListCommands(input: Input<'ListCommands'>) {
      const since = Date.parse(input.Filters[0].value);
      const found = commands.filter(({ requestedAt }) => requestedAt >= since);
      return pageOf('Commands', found.map(summaryOf).reverse(), input);
    },

    GetCommandInvocation({ CommandId, InstanceId }: Input<'GetCommandInvocation'>) {
      const command = commands.find(({ id, instance }) => id === CommandId && instance === InstanceId);
      if (!command) throw new AwsError('InvocationDoesNotExist', '');
      return {
        CommandId,
        InstanceId,
        Status: command.status,
        StatusDetails: command.details ?? command.status.replace('TimedOut', 'ExecutionTimedOut'),
        ResponseCode: command.code,
        StandardOutputContent: command.stdout,
        StandardErrorContent: command.stderr,
      };
    },

    CancelCommand({ CommandId }: Input<'CancelCommand'>) {
      const command = commands.find(({ id }) => id === CommandId);
      if (!command) throw new AwsError('InvalidCommandId', '');
      command.cancelRequests++;
      if (!isOpen(command)) return {};
      const obeys = !instanceOf(command.instance)?.ignoresCancel;
      command.status = obeys && !running.has(command) ? 'Cancelled' : 'Cancelling';
      if (obeys) running.get(command)?.kill();
      return {};
    },
  };

  async function killAll() {
    const executions = [...running.values()];
    for (const execution of executions) execution.kill();
    await Promise.all(executions.map(({ done }) => done));
  }

  return { commands, operations, killAll };
}

function summaryOf({ id, instance, comment, document, status, requestedAt }: Command) {
  return {
    CommandId: id,
    InstanceIds: [instance],
    Comment: comment,
    DocumentName: document,
    Status: status,
    RequestedDateTime: requestedAt / 1000,
  };
}

function pageOf(field: string, all: unknown[], { MaxResults = 10, NextToken = '0' }) {
  const end = Number(NextToken) + MaxResults;
  return {
    [field]: all.slice(Number(NextToken), end),
    NextToken: end < all.length ? String(end) : undefined,
  };
}
