import { identify } from '../api/identity.ts';
import { createConsole } from '../chat/console/index.ts';
import type { ChatSurface } from '../chat/contract.ts';
import { createChat } from '../chat/index.ts';
import { limitChat } from '../chat/rate-limit.ts';
import type { TeamsOptions } from '../chat/teams/index.ts';
import type { Delivery } from '../delivery/index.ts';
import type { Services } from '../services/index.ts';
import { createChatNotes } from '../store/chat-notes.ts';
import { createConsoleMessages } from '../store/console-messages.ts';
import { createTeamsDirectory } from '../store/teams-directory.ts';
import type { Base } from './parts.ts';

/** For stand-ins for Slack and Teams on loopback. */
export interface ChatOverrides {
  teamsAuthentication?: TeamsOptions['authentication'];
  answerWithinMs?: number;
}

/** The console, and each service that the settings name. A service's SDK is loaded only then. */
export async function wireChat(
  { settings, publicUrl, database, records, urlOf, clock, log }: Base,
  services: Services,
  delivery: Delivery,
  { teamsAuthentication: authentication, answerWithinMs }: ChatOverrides,
): Promise<ChatSurface[]> {
  const { slack, teams, locale, retentionDays } = settings;
  const chat = createChat({
    services,
    delivery,
    notes: createChatNotes(database),
    urlOf,
    locale,
    log,
    clock,
  });
  const shared = { chat: limitChat(chat, { clock, locale, urlOf }), locale, log, clock };

  const surfaces = [
    createConsole({
      ...shared,
      messages: createConsoleMessages(database),
      identify: identify({ services, publicUrl }),
      callers: services.callers,
      hasProject: async (name) => (await records.projects.get(name)) !== undefined,
      publicUrl,
      retentionDays,
    }),
  ];
  if (slack) {
    const { createSlack } = await import('../chat/slack/index.ts');
    surfaces.push(createSlack({ ...shared, settings: slack, answerWithinMs }));
  }
  if (teams) {
    const { createTeams } = await import('../chat/teams/index.ts');
    const directory = createTeamsDirectory(database);
    surfaces.push(createTeams({ ...shared, settings: teams, directory, authentication, answerWithinMs }));
  }
  return surfaces;
}
