import type { WebClient } from '@slack/web-api';

interface Installation {
  team?: string;
  botUser?: string;
  /** Such as `https://acme.slack.com/`. */
  url?: string;
}

/** Where the bot is installed. It is asked for again until Slack has answered once. */
export interface Workspace {
  load(): Promise<Installation>;
  known(): Installation | undefined;
}

export function createWorkspace(web: WebClient): Workspace {
  let known: Installation | undefined;
  let asking: Promise<Installation> | undefined;

  async function ask(): Promise<Installation> {
    try {
      const { team_id, user_id, url } = await web.auth.test();
      known = { team: team_id, botUser: user_id, url };
      return known;
    } catch (error) {
      asking = undefined;
      throw error;
    }
  }

  return { load: () => (asking ??= ask()), known: () => known };
}
