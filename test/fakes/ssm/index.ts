import type { IncomingMessage, ServerResponse } from 'node:http';
import { AwsError, startFakeAws } from '../aws/index.ts';
import { INPUTS, type Operation } from './inputs.ts';
import { createService, type Instance } from './service.ts';

const REFUSALS = {
  throttle: new AwsError('ThrottlingException', 'Rate exceeded'),
  outage: new AwsError('InternalServerError', 'An error occurred on the server side.', 500),
  late: new AwsError('RequestTimeoutException', 'The request timed out.', 408),
  denied: new AwsError('AccessDeniedException', 'The user is not authorized to perform this action.'),
};

/** After `lost-reply` the call has taken effect. `not-visible` answers as if no command existed yet. */
type Fault = keyof typeof REFUSALS | 'lost-request' | 'lost-reply' | 'not-visible';

export interface FakeSsmOptions {
  instances?: Instance[];
  now?: () => number;
}

/** Systems Manager as a request handler, which can be the `fallback` of the fake AWS. It really runs commands. */
function createFakeSsm({ instances = [], now = Date.now }: FakeSsmOptions = {}) {
  const violations: string[] = [];
  const calls: Operation[] = [];
  const faults: { operation: Operation; fault: Fault; left: number }[] = [];
  const { commands, operations, killAll } = createService(instances, now, violations);

  function answer(operation: Operation, body: string, fault: Fault | undefined): object {
    if (!INPUTS[operation]) throw new Error(`The fake SSM doesn't know ${operation}.`);
    const input = INPUTS[operation].parse(JSON.parse(body));
    if (fault && fault in REFUSALS) throw REFUSALS[fault];
    if (fault !== 'not-visible') return operations[operation](input as never);
    if (operation === 'ListCommands') return { Commands: [] };
    throw new AwsError('InvocationDoesNotExist', '');
  }

  function handle(request: IncomingMessage, response: ServerResponse, body: string): void {
    const operation = String(request.headers['x-amz-target']).replace('AmazonSSM.', '') as Operation;
    calls.push(operation);
    const planned = faults.find((entry) => entry.operation === operation && entry.left > 0);
    if (planned) planned.left--;
    const reply = (status: number, output: object) =>
      response
        .writeHead(status, { 'content-type': 'application/x-amz-json-1.1' })
        .end(JSON.stringify(output));
    try {
      const output = planned?.fault === 'lost-request' ? {} : answer(operation, body, planned?.fault);
      if (planned?.fault.startsWith('lost')) response.destroy();
      else reply(200, output);
    } catch (error) {
      if (!(error instanceof AwsError)) violations.push(`${operation}: ${error}`);
      const refusal = error instanceof AwsError ? error : new AwsError('ValidationException', String(error));
      reply(refusal.status, { __type: refusal.code, message: refusal.message });
    }
  }

  return {
    /** May be changed at any time. */
    instances,
    commands,
    calls,
    handle,
    /** Spoils the next calls of an operation. Gives a function that ends the fault early. */
    fail(operation: Operation, fault: Fault, times = 1) {
      const entry = { operation, fault, left: times };
      faults.push(entry);
      return () => {
        entry.left = 0;
      };
    },
    /** Ends what still runs, and throws if the product ever broke a rule. */
    async close() {
      await killAll();
      if (violations.length > 0) throw new Error(violations.join('\n'));
    },
  };
}

/** The fake AWS with Systems Manager in it; set AWS_ENDPOINT_URL to its `url`. `aws` teaches it other services. */
export async function startFakeSsm(options?: FakeSsmOptions) {
  const ssm = createFakeSsm(options);
  const aws = await startFakeAws({ fallback: ssm.handle });
  return { ...ssm, aws, url: aws.url, close: () => aws.close().finally(ssm.close) };
}

export type FakeSsm = Awaited<ReturnType<typeof startFakeSsm>>;
