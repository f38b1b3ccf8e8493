import type { mongo } from 'mongoose';
import type { Directory, Person, Place } from '../core/teams-directory.ts';
import type { Database } from './database.ts';

type StoredPlace = Omit<Place, 'id'> & { _id: string; greeted?: boolean };

export function createTeamsDirectory({ db }: Database): Directory {
  const people = db.collection<Omit<Person, 'email'> & { _id: string }>('teams_people');
  const places = db.collection<StoredPlace>('teams_places');

  function placesWhere(filter: mongo.Filter<StoredPlace>): Promise<Place[]> {
    return places
      .find(filter)
      .map(({ _id, serviceUrl, teamId }) => ({ id: _id, serviceUrl, teamId }))
      .toArray();
  }

  return {
    async savePeople(met) {
      if (met.length === 0) return;
      await people.deleteMany({
        id: { $in: met.map(({ id }) => id) },
        _id: { $nin: met.map(({ email }) => email) },
      });
      await people.bulkWrite(
        met.map(({ email: _id, ...$set }) => ({
          updateOne: { filter: { _id }, update: { $set }, upsert: true },
        })),
      );
    },
    people: (emails) =>
      people
        .find({ _id: { $in: emails } })
        .map(({ _id: email, ...account }) => ({ email, ...account }))
        .toArray(),
    async savePlace({ id: _id, ...$set }) {
      await places.updateOne({ _id }, { $set }, { upsert: true });
    },
    place: async (_id) => (await placesWhere({ _id }))[0],
    teams: () => placesWhere({ $expr: { $eq: ['$_id', '$teamId'] } }),
    async forget(id) {
      await places.deleteMany({ $or: [{ _id: id }, { teamId: id }] });
    },
    async claimGreeting(_id) {
      const { modifiedCount } = await places.updateOne({ _id }, { $set: { greeted: true } });
      return modifiedCount === 1;
    },
  };
}
