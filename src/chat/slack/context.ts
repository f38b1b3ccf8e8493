import type { WebClient } from '@slack/web-api';
import type { Clock } from '../../core/clock.ts';
import type { Log } from '../../core/log.ts';
import type { Locale } from '../../text/translate.ts';
import type { People } from './people.ts';
import type { Workspace } from './workspace.ts';

/** What the parts of the Slack surface share. */
export interface SlackContext {
  web: WebClient;
  workspace: Workspace;
  people: People;
  /** Of shared messages, and of private ones where the person's own is unknown. */
  locale: Locale;
  log: Log;
  clock: Clock;
  /** Work that takes longer is acknowledged unfinished. */
  answerWithinMs: number;
}
