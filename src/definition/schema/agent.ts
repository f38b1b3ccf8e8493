import { z } from 'zod';
import { channelName, runbookName, secret } from './trigger.ts';
import { description, orLeftEmpty } from './values.ts';

export const agent = z.strictObject({
  description,
  /** All that it can see and propose. */
  runbooks: orLeftEmpty(z.array(runbookName).max(200).default([])),
  /** Where its proposals appear. */
  channel: channelName.optional(),
  /** Where a policy hands it an incident, signed with `secret`. */
  webhook_url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
  secret,
});

/** An agent as it may be shown: without its secret. */
export type AgentSettings = Omit<z.output<typeof agent>, 'secret'>;
