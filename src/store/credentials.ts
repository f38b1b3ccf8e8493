import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { Schema } from 'mongoose';
import type { Role } from '../core/actor.ts';
import { shared } from './batch.ts';
import type { Database } from './database.ts';

/** What a secret proves. Of the secret itself only a hash is stored. */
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
  createdAt: number;
  expiresAt?: Date;
}

export interface CredentialStore {
  issue(credential: Omit<Credential, '_id'>): Promise<{ credential: Credential; secret: string }>;
  find(secret: string): Promise<Credential | undefined>;
  /** Of two who take one at once, one gets it. */
  take(secret: string, kind: Credential['kind']): Promise<Credential | undefined>;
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
    createdAt: Number,
    expiresAt: Date,
  },
  { collection: 'credentials', versionKey: false },
);

export function createCredentialStore({ connection }: Database): CredentialStore {
  const Credentials = connection.model('Credential', schema);
  return {
    async issue(fields) {
      // The prefix lets a secret scanner know it, and keeps a leading hyphen out of command lines.
      const secret = `rb_${randomBytes(32).toString('hex')}`;
      const credential = { ...fields, _id: randomUUID() };
      await Credentials.create({ ...credential, hash: hashOf(secret) });
      return { credential, secret };
    },
    find: shared(async (secret) => (await Credentials.findOne({ hash: hashOf(secret) }).lean()) ?? undefined),
    take: async (secret, kind) =>
      (await Credentials.findOneAndDelete({ hash: hashOf(secret), kind }).lean()) ?? undefined,
    tokens: (project) =>
      Credentials.find({ project, kind: { $in: ['personal', 'program'] } })
        .sort('createdAt')
        .lean(),
    async remove(_id) {
      await Credentials.deleteOne({ _id });
    },
    async removeHeldBy(holder, project) {
      await Credentials.deleteMany({
        holder,
        $or: [{ kind: { $in: ['link', 'session'] } }, { kind: 'personal', project }],
      });
    },
  };
}

/** The secrets are 256 random bits, so a fast hash is enough. */
function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
