import { Schema } from 'mongoose';
import type { Role } from '../core/actor.ts';
import type { People } from '../definition/schema/values.ts';
import { shared } from './batch.ts';
import type { Database } from './database.ts';

export interface Member {
  project: string;
  email: string;
  role: Role;
}

export interface MemberStore {
  roleOf(project: string, email: string): Promise<Role | undefined>;
  /** All of them, or those who match `people`. */
  list(project: string, people?: People): Promise<Member[]>;
  membershipsOf(email: string): Promise<Member[]>;
  put(member: Member): Promise<void>;
  remove(project: string, email: string): Promise<void>;
}

const schema = new Schema<Member>(
  { project: String, email: String, role: String },
  { collection: 'members', versionKey: false },
);

export function createMemberStore({ connection }: Database): MemberStore {
  const Members = connection.model('Member', schema);
  return {
    roleOf: shared(async (project, email) => (await Members.findOne({ project, email }).lean())?.role),
    list(project, people) {
      const matching = people && {
        $or: [{ role: { $in: people.roles } }, { email: { $in: people.members } }],
      };
      return Members.find({ project, ...matching }, '-_id')
        .sort('email')
        .lean();
    },
    membershipsOf: (email) => Members.find({ email }, '-_id').lean(),
    async put({ project, email, role }) {
      await Members.updateOne({ project, email }, { role }, { upsert: true });
    },
    async remove(project, email) {
      await Members.deleteOne({ project, email });
    },
  };
}
