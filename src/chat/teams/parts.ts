import type { Clock } from '../../core/clock.ts';
import type { Log } from '../../core/log.ts';
import type { Directory } from '../../core/teams-directory.ts';
import type { TeamsSettings } from '../../settings.ts';
import type { Locale } from '../../text/translate.ts';
import type { Chat } from '../contract.ts';
import type { Connector } from './connector.ts';

/** What the pieces of the Teams surface are made from. */
export interface Parts {
  settings: TeamsSettings;
  chat: Chat;
  directory: Directory;
  /** For what is shared; private messages follow the person. */
  locale: Locale;
  log: Log;
  clock: Clock;
  /** A press that takes longer is answered unfinished. */
  answerWithinMs?: number;
  connector: Connector;
}
