import { createTwoFilesPatch } from 'diff';
import type { RunbookStatus } from '../../core/runbook-list.ts';
import { msg } from '../../text/message.ts';
import type { Client } from '../client.ts';
import { say } from '../output.ts';

/** What one document of the folder comes to. */
export interface Change {
  kind: 'runbook' | 'trigger';
  name: string;
  file: string;
  action: 'create' | 'update' | 'activate' | 'unchanged';
  /** Afterwards. A trigger has one only where it stays disabled though its file doesn't say so. */
  status?: RunbookStatus;
  /** The variable from which a trigger's secret is sent. */
  secret_env?: string;
  diff: string;
  make(client: Client): Promise<void>;
}

/** A diff takes time by the square of this. */
const LINES_CHANGED = 4000;

export function diffOf(name: string, file: string, before: string, after: string): string {
  const patch = createTwoFilesPatch(name, file, before, after, undefined, undefined, {
    context: 3,
    maxEditLength: LINES_CHANGED,
  });
  return patch?.replace(/^=+\n/, '') ?? say(msg('services.diffTooLarge', { limit: LINES_CHANGED }));
}
