import { z } from 'zod';

const instanceId = z.string().regex(/^(i-(\w{8}|\w{17})|mi-\w{17})$/);
const seconds = (min: number, max: number) => z.int().min(min).max(max);
const page = (min: number) => ({
  MaxResults: z.int().min(min).max(50).optional(),
  NextToken: z.string().optional(),
});

/** What the fake takes. Anything that SSM would refuse, or that the fake would ignore, is a violation. */
export const INPUTS = {
  DescribeInstanceInformation: z.strictObject({
    ...page(5),
    Filters: z
      .array(
        z.strictObject({
          Key: z.string().regex(/^(InstanceIds|tag:.+)$/),
          Values: z.array(z.string().min(1)).min(1).max(100),
        }),
      )
      .min(1)
      .refine((filters) => new Set(filters.map(({ Key }) => Key === 'InstanceIds')).size === 1),
  }),
  SendCommand: z.strictObject({
    InstanceIds: z.tuple([instanceId]),
    DocumentName: z.enum(['AWS-RunShellScript', 'AWS-RunPowerShellScript']),
    Comment: z.string().max(100),
    TimeoutSeconds: seconds(30, 2_592_000),
    Parameters: z
      .strictObject({
        // SSM would replace `{{ssm:name}}`, and may turn `$$` into `$`.
        commands: z.array(z.string().refine((line) => !/\{\{|\$\$/.test(line))).min(1),
        executionTimeout: z.tuple([z.string().transform(Number).pipe(seconds(5, 172_800))]),
      })
      .refine((parameters) => JSON.stringify(parameters).length <= 64 * 1024),
  }),
  ListCommands: z.strictObject({
    ...page(1),
    Filters: z.tuple([
      z.strictObject({ key: z.literal('InvokedAfter'), value: z.iso.datetime({ precision: 0 }) }),
    ]),
  }),
  GetCommandInvocation: z.strictObject({ CommandId: z.uuid(), InstanceId: instanceId }),
  CancelCommand: z.strictObject({ CommandId: z.uuid() }),
};

export type Operation = keyof typeof INPUTS;
export type Input<Name extends Operation> = z.output<(typeof INPUTS)[Name]>;
