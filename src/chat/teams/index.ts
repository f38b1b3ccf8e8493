import { ConfigurationBotFrameworkAuthentication } from 'botbuilder';
import type { BotFrameworkAuthentication } from 'botframework-connector';
import type { TeamsSettings } from '../../settings.ts';
import type { ChatSurface } from '../contract.ts';
import { describeChannel } from './channel-events.ts';
import { createConnector } from './connector.ts';
import { createDispatcher } from './dispatch.ts';
import { isLoopbackUrl, isTeamsServiceUrl } from './endpoint.ts';
import type { Parts } from './parts.ts';
import { createPeople } from './people.ts';
import { createPlaces } from './places.ts';
import { createRouter } from './router.ts';
import { createTransport } from './transport.ts';

export interface TeamsOptions extends Omit<Parts, 'connector'> {
  /** For a stand-in for Teams on loopback, which is then the only service that the bot talks to. */
  authentication?: BotFrameworkAuthentication;
}

export function createTeams({ authentication: standIn, ...options }: TeamsOptions): ChatSurface {
  const authentication = standIn ?? singleTenant(options.settings);
  const isServiceUrl = standIn ? isLoopbackUrl : isTeamsServiceUrl;
  const parts = { ...options, connector: createConnector(options.settings, authentication) };
  const people = createPeople(parts);
  const places = createPlaces(parts);
  const dispatcher = createDispatcher(parts, people, places);
  return {
    transport: createTransport(parts, people, places),
    router: createRouter(parts, { authentication, isServiceUrl }, dispatcher),
    describeChannel: (event) => describeChannel(parts, people, event),
    // Teams calls us, so there is no connection to open.
    start: () => Promise.resolve(),
    stop: dispatcher.drain,
  };
}

/** Any other type of app takes an empty id to mean that nobody needs a token; this one throws. */
function singleTenant({ appId, appPassword, tenantId }: TeamsSettings): BotFrameworkAuthentication {
  return new ConfigurationBotFrameworkAuthentication({
    MicrosoftAppType: 'SingleTenant',
    MicrosoftAppId: appId,
    MicrosoftAppPassword: appPassword,
    MicrosoftAppTenantId: tenantId,
  });
}
