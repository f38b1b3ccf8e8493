import { adaptiveCardViolations, cardInputs } from '../../fakes/adaptive-card-rules.ts';
import { ok } from '../../support/api-client.ts';
import { ADMIN, type Bot } from '../../support/bot.ts';
import { type Seen as Message, signInToConsole } from '../../support/console-client.ts';
import { type Driver, readAdaptiveCard, remark, type Seen } from './driver.ts';

/** The console's renderer has coloured buttons. */
const TEAMS_ALONE = /^Teams has no \w+ buttons/;

export async function consoleDriver(bot: Bot): Promise<Driver> {
  const violations: string[] = [];
  const known = new Map<string, Seen>();

  function read(source: Message): Seen {
    const { id, revision, card } = source;
    const key = `${id} ${revision}`;
    if (!known.has(key)) {
      if (card) violations.push(...adaptiveCardViolations(card).filter((each) => !TEAMS_ALONE.test(each)));
      known.set(key, { ...readAdaptiveCard(card), id, source });
    }
    return known.get(key)!;
  }

  const signIn = async (email: string, locale?: string) =>
    signInToConsole(() => bot.url, await bot.app.services.operator.signInLink(email, 'default'), { locale });
  const onlooker = await signIn(ADMIN);
  const under = async (id?: string) =>
    (await onlooker.messages()).filter((each) => !each.private && each.thread === id).map(read);

  return {
    address: { service: 'console', id: 'default' },
    channel: () => under(undefined),
    thread: (card) => under(card.id),
    violations: () => violations.splice(0),

    async person(name, { locale, outsider } = {}) {
      const email = `${name}@example.com`;
      // Only members can sign in, so an outsider here is one who has been removed since.
      if (outsider) await bot.member('editor', email);
      const client = await signIn(email, locale);
      if (outsider) await ok(bot.admin.delete(`members/${email}`));
      /** What the page was told, and the server doesn't keep. */
      const told: Seen[] = [];

      async function hear(answer: Promise<Message | undefined>) {
        const reply = await answer.catch((error) => {
          if (!outsider) throw error;
          told.push(remark(`refusal ${told.length}`, error.message));
        });
        if (reply?.file) told.push(remark(`file ${reply.id}`, await client.file(reply)));
        else if (reply && read(reply).links.some((link) => link.includes('/login#'))) told.push(read(reply));
      }

      return {
        type: (words, thread) => hear(client.type(words, { thread: thread?.source })),
        press: ({ source }, label) => hear(client.press(source, label)),
        pick: ({ source, buttons }, { slug }) => hear(client.press(source, buttons[0]!, { choice: slug })),
        submit: ({ source }, label, values) => hear(client.press(source, label, byName(source, values))),
        privately: async () => [
          ...told,
          ...(outsider ? [] : await client.messages()).filter((each) => each.private).map(read),
        ],
      };
    },
  };
}

/** People go by a field's label, and the client by its name. */
function byName({ card }: Message, values: Record<string, string>) {
  return Object.fromEntries(
    cardInputs(card).map(({ id, label }) => [id.replace('field:', ''), values[label]]),
  );
}
