import { randomBytes } from 'node:crypto';
import { type QueryFilter, Schema } from 'mongoose';
import type { Role } from '../core/actor.ts';
import { digestOf } from '../core/digest.ts';
import { shared } from './batch.ts';
import type { Database } from './database.ts';

/** What a secret proves. Of the secret only a hash is stored: it has 256 random bits, so a fast one is enough. */
export interface Credential {
  _id: string;
  kind: 'link' | 'session' | 'personal' | 'program';
  /** An e-mail address, or a program's name. */
  holder: string;
  /** A token works there alone. A sign-in was asked for there, and works wherever its holder has a role. */
  project: string;
  name?: string;
  /** A program's. */
  role?: Role;
  /** The token that this one was made with, and so on back. It ends with any of them. */
  makers?: string[];
  createdAt: number;
  expiresAt?: Date;
}

export interface CredentialStore {
  /** Gives its secret. */
  issue(credential: Credential): Promise<string>;
  find(secret: string): Promise<Credential | undefined>;
  /** Of two who take one at once, one gets it. */
  takeLink(secret: string): Promise<Credential | undefined>;
  tokens(project: string): Promise<Credential[]>;
  remove(id: string): Promise<void>;
  /** Ends a person's sign-ins everywhere, and their tokens in this project. */
  removeHeldBy(email: string, project: string): Promise<void>;
}

const schema = new Schema<Credential & { hash: string }>(
  {
    _id: String,
    hash: { type: String, select: false },
    kind: String,
    holder: String,
    project: String,
    name: String,
    role: String,
    makers: { type: [String], default: undefined },
    createdAt: Number,
    expiresAt: Date,
  },
  { collection: 'credentials', versionKey: false },
);

export function createCredentialStore({ connection }: Database): CredentialStore {
  const Credentials = connection.model('Credential', schema);

  async function removeWhere(filter: QueryFilter<Credential>): Promise<void> {
    const ids = await Credentials.distinct('_id', filter);
    // The makers last: if we die in between, revoking them again finishes the job.
    await Credentials.deleteMany({ makers: { $in: ids } });
    await Credentials.deleteMany({ _id: { $in: ids } });
  }

  return {
    async issue(credential) {
      // The prefix lets a secret scanner know it, and keeps a leading hyphen out of command lines.
      const secret = `rb_${randomBytes(32).toString('hex')}`;
      await Credentials.create({ ...credential, hash: digestOf(secret) });
      return secret;
    },
    find: shared(
      async (secret) => (await Credentials.findOne({ hash: digestOf(secret) }).lean()) ?? undefined,
    ),
    takeLink: async (secret) =>
      (await Credentials.findOneAndDelete({ hash: digestOf(secret), kind: 'link' }).lean()) ?? undefined,
    tokens: (project) =>
      Credentials.find({ project, kind: { $in: ['personal', 'program'] } })
        .sort('createdAt')
        .lean(),
    remove: (_id) => removeWhere({ _id }),
    removeHeldBy: (holder, project) =>
      removeWhere({ holder, $or: [{ kind: { $in: ['link', 'session'] } }, { kind: 'personal', project }] }),
  };
}
