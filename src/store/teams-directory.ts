import { Schema } from 'mongoose';
import type { Database } from './database.ts';

interface Person {
  email: string;
  id: string;
  name: string;
  serviceUrl: string;
}

interface Place {
  id: string;
  serviceUrl: string;
  teamId?: string;
}

/** The people and conversations that the bot has met in Teams. */
interface TeamsDirectory {
  savePeople(people: Person[]): Promise<void>;
  people(emails: string[]): Promise<Person[]>;
  savePlace(place: Place): Promise<void>;
  place(id: string): Promise<Place | undefined>;
  teams(): Promise<Place[]>;
  forget(id: string): Promise<void>;
  claimGreeting(id: string): Promise<boolean>;
}

const required = { type: String, required: true } as const;
const personSchema = new Schema(
  { _id: required, account: required, name: { type: String, default: '' }, serviceUrl: required },
  { collection: 'teams_people', versionKey: false },
);
const placeSchema = new Schema<Omit<Place, 'id'> & { _id: string; greeted?: boolean }>(
  { _id: required, serviceUrl: required, teamId: String, greeted: Boolean },
  { collection: 'teams_places', versionKey: false },
);

export function createTeamsDirectory({ connection }: Database): TeamsDirectory {
  const People = connection.model('TeamsPerson', personSchema);
  const Places = connection.model('TeamsPlace', placeSchema);

  async function placesWhere(filter: object): Promise<Place[]> {
    const found = await Places.find(filter).lean();
    return found.map(({ _id, serviceUrl, teamId }) => ({ id: _id, serviceUrl, teamId }));
  }

  return {
    async savePeople(people) {
      if (people.length === 0) return;
      await People.deleteMany({
        account: { $in: people.map(({ id }) => id) },
        _id: { $nin: people.map(({ email }) => email) },
      });
      await People.bulkWrite(
        people.map(({ email, id, name, serviceUrl }) => ({
          updateOne: { filter: { _id: email }, update: { account: id, name, serviceUrl }, upsert: true },
        })),
      );
    },
    async people(emails) {
      const found = await People.find({ _id: { $in: emails } }).lean();
      return found.map(({ _id, account, name, serviceUrl }) => ({
        email: _id,
        id: account,
        name,
        serviceUrl,
      }));
    },
    async savePlace({ id, ...place }) {
      await Places.updateOne({ _id: id }, place, { upsert: true });
    },
    place: async (_id) => (await placesWhere({ _id }))[0],
    teams: () => placesWhere({ $expr: { $eq: ['$_id', '$teamId'] } }),
    async forget(id) {
      await Places.deleteMany({ $or: [{ _id: id }, { teamId: id }] });
    },
    async claimGreeting(_id) {
      const { modifiedCount } = await Places.updateOne({ _id, greeted: { $ne: true } }, { greeted: true });
      return modifiedCount === 1;
    },
  };
}
