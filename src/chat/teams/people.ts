import type { TeamsChannelAccount } from 'botbuilder';
import type { Person, Place } from '../../core/teams-directory.ts';
import { type Block, peopleIn } from '../../views/card.ts';
import { cached } from '../cached.ts';
import { hasFault } from './faults.ts';
import type { Parts } from './parts.ts';

/** Short, as rights follow the address. */
const IDENTITY_MS = 60_000;
/** An approver who is only in Slack is missing every time, and must not cost a roster each time. */
const ROSTERS_MS = 300_000;

export interface People {
  /** The address of someone who wrote or pressed there, unless they are an outsider. */
  identify(place: Place, id: string): Promise<string | undefined>;
  find(email: string): Promise<Person | undefined>;
  /** The known accounts of those whom these blocks show, by address. */
  shownIn(blocks: Block[]): Promise<Map<string, Person>>;
}

export function createPeople({ settings, connector, directory, clock, log }: Parts): People {
  const identities = cached<string | undefined>(IDENTITY_MS, clock);
  const rosters = cached<void>(ROSTERS_MS, clock);

  async function remember(members: TeamsChannelAccount[], { serviceUrl }: Place): Promise<Person[]> {
    const people = members.flatMap((member) => {
      const email = addressOf(member, settings.tenantId);
      return email ? [{ email, id: member.id, name: member.name || email, serviceUrl }] : [];
    });
    await directory.savePeople(people);
    return people;
  }

  async function readRoster(team: Place): Promise<void> {
    let continuation: string | undefined;
    try {
      do {
        const page = await connector.roster(team, continuation);
        await remember(page.members, team);
        continuation = page.continuationToken;
      } while (continuation);
    } catch (error) {
      if (!hasFault(error, 'unreachable')) throw error;
    }
  }

  async function readRosters(): Promise<void> {
    for (const team of await directory.teams()) await rosters(team.id, () => readRoster(team));
  }

  return {
    identify: (place, id) =>
      identities(id, async () => (await remember([await connector.member(place, id)], place))[0]?.email),
    async find(email) {
      const [known] = await directory.people([email]);
      if (known) return known;
      await readRosters();
      return (await directory.people([email]))[0];
    },
    async shownIn(blocks) {
      const shown = peopleIn(blocks);
      if (shown.length === 0) return new Map();
      const known = async (): Promise<Map<string, Person>> => {
        const people = await directory.people(shown.map(({ person }) => person));
        return new Map(people.map((person) => [person.email, person]));
      };
      const people = await known();
      if (shown.every(({ person, ping }) => !ping || people.has(person))) return people;
      // The message matters more than its mention.
      await readRosters().catch((err: unknown) => log.warn({ err }, 'Could not read the members of a team'));
      return known();
    },
  };
}

/** A guest's address is vouched for by some other organisation, so it says nothing here. */
function addressOf(member: TeamsChannelAccount, tenantId: string): string | undefined {
  const isOutsider =
    member.tenantId?.toLowerCase() !== tenantId.toLowerCase() ||
    (member.userRole ?? 'user').toLowerCase() !== 'user' ||
    /#EXT#/i.test(`${member.userPrincipalName} ${member.email}`);
  return isOutsider ? undefined : member.email?.toLowerCase();
}
