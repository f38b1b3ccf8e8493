import { type UsersInfoResponse, WebAPIRateLimitedError, type WebClient } from '@slack/web-api';
import type { Clock } from '../../core/clock.ts';
import { within } from '../../core/within.ts';
import { type Locale, localeOf } from '../../text/translate.ts';
import { type Block, peopleIn } from '../../views/card.ts';
import { cached } from '../cached.ts';
import { noneOn } from './api.ts';
import type { Member, Members } from './render/spans.ts';
import type { Workspace } from './workspace.ts';

interface Identity {
  email?: string;
  locale?: Locale;
}

export interface People {
  /** Rejects if Slack doesn't answer, which says nothing about who they are. */
  identify(user: string): Promise<Identity>;
  /** The full member of this workspace who has this address. */
  byEmail(email: string): Promise<Member | undefined>;
  /** Those named in these blocks who can be found in time. It never rejects. */
  namedIn(blocks: Block[], waitMs: number): Promise<Members>;
}

type User = NonNullable<UsersInfoResponse['user']>;

const MINUTE = 60_000;
/** How much of `users.lookupByEmail`'s 50 calls a minute each purpose may use, so names can't starve requests. */
const SHARE = { name: 25, ping: 38, message: 48 };

export function createPeople(web: WebClient, workspace: Workspace, clock: Clock): People {
  // Short, as it decides for how long someone who was made a guest keeps their rights.
  const identities = cached<Identity>(MINUTE, clock);
  const members = cached<Member | undefined>(5 * MINUTE, clock);
  let lookups: number[] = [];

  async function askIdentity(id: string): Promise<Identity> {
    const { team } = await workspace.load();
    const answer = await web.users.info({ user: id, include_locale: true }).catch(noneOn('user_not_found'));
    const user = answer?.user ?? {};
    const member = asMember(user, team);
    const email = member && user.profile?.email?.toLowerCase();
    if (email) members.set(email, Promise.resolve(member));
    return { email, locale: localeOf(user.locale) };
  }

  async function askMember(email: string): Promise<Member | undefined> {
    const { team } = await workspace.load();
    const answer = await web.users.lookupByEmail({ email }).catch(noneOn('users_not_found'));
    return asMember(answer?.user ?? {}, team);
  }

  function spendLookup(share: number): void {
    lookups = lookups.filter((at) => at > clock() - MINUTE);
    const oldest = lookups.at(-share);
    if (oldest !== undefined) throw new WebAPIRateLimitedError(Math.ceil((oldest + MINUTE - clock()) / 1000));
    lookups.push(clock());
  }

  async function lookUp(email: string, share: number): Promise<Member | undefined> {
    const address = email.toLowerCase();
    return members(address, () => {
      spendLookup(share);
      return askMember(address);
    });
  }

  return {
    identify: (user) => identities(user, () => askIdentity(user)),
    byEmail: (email) => lookUp(email, SHARE.message),
    async namedIn(blocks, waitMs) {
      const found = new Map<string, Member>();
      const searches = peopleIn(blocks).map(async ({ person, ping }) => {
        const member = await lookUp(person, ping ? SHARE.ping : SHARE.name);
        if (member) found.set(person, member);
      });
      await within(waitMs, Promise.allSettled(searches));
      return found;
    },
  };
}

function asMember(user: User, team: string | undefined): Member | undefined {
  // On Enterprise Grid, `team_id` names only one of a person's workspaces.
  const ours = team && (user.team_id === team || user.enterprise_user?.teams?.includes(team));
  const guest = user.is_restricted || user.is_ultra_restricted || user.is_stranger;
  if (!user.id || !ours || guest || user.is_bot || user.deleted) return undefined;
  return { id: user.id, name: user.profile?.display_name || user.real_name || user.name };
}
