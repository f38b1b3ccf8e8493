import type { Change, Entry } from '../../src/engine/changes.ts';
import type { RunHeader } from '../../src/engine/header.ts';
import type { ActionName } from '../../src/engine/step-state.ts';
import type { RunDocument } from '../../src/store/run-model.ts';
import type { World } from './world.ts';

/** A request to start a run. Its id is the run's `order` input. `run` is what the API answered. */
export interface Order {
  id: string;
  run?: string;
}

/** Through the API its id is the comment, and a 200 acknowledges it. */
export interface Press {
  id: string;
  root: string;
  action: ActionName;
  by: string;
  acknowledged?: boolean;
}

export interface RecordedRun {
  header: RunHeader;
  row: Pick<RunDocument, 'status' | 'wakeAt' | 'lock' | 'wantsLock'>;
  entries: Entry[];
}

export interface ShownCard {
  service: 'slack' | 'teams';
  number: number;
  text: string;
  buttons: string[];
}

/** What the outside saw, and what the database holds. It is plain data, and the checker's only input. */
export interface Evidence {
  orders: Order[];
  presses: Press[];
  /** POSTs and AWS writes as they arrived, each marked `<run> <step> <time of its intent>`. */
  writes: { mark: string; at: number }[];
  /** The commands that SSM accepted. The comment is `<run>.<ticket>`. */
  commands: { comment: string; instance: string; at: number }[];
  cards: ShownCard[];
  /** Of each of the bot's replies in Slack's threads, the key that names it. */
  replyKeys: string[];
  /** What a chat service would have refused, and processes that ended by themselves. */
  complaints: string[];
  runs: RecordedRun[];
  audit: { run: string; action: string; by: string }[];
}

export type Fact<Type extends Change['type'] = Change['type']> = Extract<Change, { type: Type }> & {
  at: number;
  header: RunHeader;
};

/** The changes of these types in these runs, oldest first. */
export function factsOf<Type extends Change['type']>(runs: RecordedRun[], ...types: Type[]) {
  return runs
    .flatMap(({ header, entries }) =>
      entries.flatMap(({ at, changes }) => changes.map((change) => ({ ...change, at, header }))),
    )
    .filter(({ type }) => types.includes(type as Type))
    .sort((one, other) => one.at - other.at) as Fact<Type>[];
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string) {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** A process that is dead or frozen can't acknowledge a delivery. */
const UNANSWERED = /was not (acknowledged|accepted) within/;

/** Reads the collections directly, so that none of the product's code vouches for itself. */
export async function gatherEvidence(world: World, orders: Order[], presses: Press[]): Promise<Evidence> {
  const { db, slack, teams, ssm, drivers, bots, writes } = world;
  const all = (name: string, filter = {}) => db.collection<any>(name).find(filter).sort('_id').toArray();
  const journals = groupBy(await all('journal'), ({ _id }) => _id.split(':')[0]);
  const cardsOn = async (service: ShownCard['service']) =>
    (await drivers[service].channel()).flatMap(({ text, buttons }) => {
      const number = /^\w+ · #(\d+)\n/.exec(text)?.[1];
      return number ? [{ service, number: Number(number), text, buttons }] : [];
    });

  return {
    ...{ orders, presses, writes },
    commands: ssm.commands.map(({ comment, instance, requestedAt: at }) => ({ comment, instance, at })),
    cards: [...(await cardsOn('slack')), ...(await cardsOn('teams'))],
    replyKeys: (await drivers.slack.channel())
      .flatMap(({ source }) => slack.thread(source))
      .flatMap(({ metadata }: any) => metadata?.event_payload.key ?? []),
    complaints: [
      ...[...slack.violations, ...teams.violations].filter((violation) => !UNANSWERED.test(violation)),
      ...bots.flatMap(({ crashes }) => crashes.map((log) => `A process ended by itself: ${log}`)),
    ],
    runs: (await all('runs', { header: { $exists: true } })).map(({ header, ...row }) => ({
      header: JSON.parse(header),
      row,
      entries: (journals.get(row._id) ?? []).map(({ seq, at, changes }) => ({
        seq,
        at,
        changes: JSON.parse(changes),
      })),
    })),
    audit: (await all('audit')).flatMap(({ action, actor, rest }) => {
      const { details, refusal } = JSON.parse(rest);
      return details?.run && !refusal ? [{ run: details.run, action, by: actor.id }] : [];
    }),
  };
}
