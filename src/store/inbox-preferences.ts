import type { Locale } from '../text/translate.ts';
import type { Database } from './database.ts';

export const NOTIFICATION_KINDS = [
  'notify',
  'approval',
  'question',
  'failure',
  'reminder',
  'announcement',
] as const;
export type NotificationKind = (typeof NOTIFICATION_KINDS)[number];

/** One person's, in all their projects. The switches govern e-mail alone, so none can hide a request. */
export interface Preferences {
  /** Null: the installation's. */
  locale: Locale | null;
  email: boolean;
  kinds: Record<NotificationKind, boolean>;
}

export type PreferenceChange = Partial<Omit<Preferences, 'kinds'>> & {
  kinds?: Partial<Preferences['kinds']>;
};

export interface PreferenceStore {
  get(person: string): Promise<Preferences>;
  /** What the change doesn't name stays as it is. */
  change(person: string, change: PreferenceChange): Promise<void>;
  /** Those of these people who take e-mail of this kind. */
  takingMail(people: string[], kind: NotificationKind): Promise<string[]>;
}

const ALL_ON = Object.fromEntries(NOTIFICATION_KINDS.map((kind) => [kind, true])) as Preferences['kinds'];

export function createPreferenceStore({ db }: Database): PreferenceStore {
  const stored = db.collection<PreferenceChange & { _id: string }>('preferences');
  return {
    async get(_id) {
      const { locale = null, email = true, kinds } = (await stored.findOne({ _id })) ?? {};
      return { locale, email, kinds: { ...ALL_ON, ...kinds } };
    },
    async change(_id, { kinds = {}, ...rest }) {
      const switches = Object.entries(kinds).map(([kind, isOn]) => [`kinds.${kind}`, isOn]);
      await stored.updateOne(
        { _id },
        { $set: { ...rest, ...Object.fromEntries(switches) } },
        { upsert: true },
      );
    },
    async takingMail(people, kind) {
      const off = { _id: { $in: people }, $or: [{ email: false }, { [`kinds.${kind}`]: false }] };
      const declined = new Set(await stored.distinct('_id', off));
      return people.filter((person) => !declined.has(person));
    },
  };
}
