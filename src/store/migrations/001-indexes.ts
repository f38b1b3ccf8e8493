import type { mongo } from 'mongoose';

const DAY_SECONDS = 86_400;
const EXPIRY = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };
const NEWEST_FIRST = { at: -1, _id: -1 } as const;

const having = (field: string): mongo.Document => ({ [field]: { $exists: true } });

const INDEXES: Record<string, mongo.IndexDescription[]> = {
  runs: [
    { key: { project: 1, number: -1 }, unique: true, partialFilterExpression: having('project') },
    { key: { project: 1, runbook: 1, number: -1 } },
    { key: { project: 1, status: 1, number: -1 } },
    {
      key: { project: 1, idempotencyKey: 1 },
      unique: true,
      partialFilterExpression: having('idempotencyKey'),
    },
    { key: { project: 1, lock: 1 }, unique: true, partialFilterExpression: having('lock') },
    { key: { project: 1, wantsLock: 1, number: 1 }, partialFilterExpression: having('wantsLock') },
    { key: { project: 1, awaits: 1, number: -1 }, partialFilterExpression: having('awaits') },
    { key: { wakeAt: 1 }, partialFilterExpression: having('wakeAt') },
    { key: { endedAt: 1 }, partialFilterExpression: having('endedAt') },
  ],
  processes: [{ key: { beatAt: 1 }, expireAfterSeconds: DAY_SECONDS }],
  agendaJobs: [
    // With Agenda's own index, picking up a job scans every job of that name that is not due yet.
    { key: { name: 1, lockedAt: 1, nextRunAt: 1, priority: -1 } },
    { key: { name: 1 }, unique: true, partialFilterExpression: { type: 'single' } },
  ],

  members: [{ key: { project: 1, email: 1 }, unique: true }, { key: { email: 1 } }],
  credentials: [{ key: { hash: 1 }, unique: true }, { key: { holder: 1 } }, EXPIRY],
  connections: [{ key: { project: 1, name: 1 }, unique: true }],
  runbooks: [{ key: { project: 1, slug: 1 }, unique: true }, { key: { project: 1, callees: 1 } }],
  audit: [
    { key: { project: 1, ...NEWEST_FIRST } },
    { key: { project: 1, 'actor.id': 1, ...NEWEST_FIRST } },
    { key: { project: 1, action: 1, ...NEWEST_FIRST } },
    { key: { project: 1, refused: 1, ...NEWEST_FIRST }, partialFilterExpression: { refused: true } },
  ],

  outbox: [
    { key: { service: 1, owedAt: 1 }, partialFilterExpression: having('owedAt') },
    { key: { run: 1 } },
    { key: { posts: 1 }, sparse: true },
    { key: { lapsesAt: 1 }, expireAfterSeconds: 0, sparse: true },
    EXPIRY,
  ],
  publishers: [EXPIRY],
  chat_calls: [EXPIRY],
  chat_notes: [{ key: { writtenAt: 1 }, expireAfterSeconds: DAY_SECONDS }],
  console_messages: [
    { key: { id: 1 }, unique: true },
    { key: { key: 1 }, unique: true },
    { key: { audience: 1, inChannel: 1, id: -1 } },
    { key: { thread: 1 }, sparse: true },
    EXPIRY,
  ],
  teams_people: [{ key: { id: 1 } }],
  inbox: [
    { key: { person: 1, ...NEWEST_FIRST } },
    { key: { person: 1, readAt: 1, project: 1, expiresAt: 1 } },
    { key: { source: 1 } },
    EXPIRY,
  ],
  announcements: [EXPIRY],

  triggers: [{ key: { project: 1, name: 1 } }, { key: { nextTickAt: 1 }, sparse: true }],
  firings: [
    { key: { outcome: 1, trigger: 1, at: 1 } },
    { key: { trigger: 1, at: -1 } },
    { key: { trigger: 1, fingerprint: 1, at: -1 } },
    EXPIRY,
  ],
  alert_episodes: [EXPIRY],
  errands: [{ key: { dueAt: 1 } }],
  agents: [{ key: { project: 1, name: 1 } }, { key: { tokenHash: 1 } }],
  proposals: [{ key: { project: 1, agent: 1, at: -1 } }, { key: { dueAt: 1 }, sparse: true }, EXPIRY],
};

export async function createIndexes(db: mongo.Db): Promise<void> {
  await Promise.all(Object.entries(INDEXES).map(([name, list]) => db.collection(name).createIndexes(list)));
}
