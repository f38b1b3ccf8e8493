import { cardButtons, cardInputs } from '../../fakes/adaptive-card-rules.ts';
import type { FakeTeams, TeamsMessage } from '../../fakes/teams/index.ts';
import { type Driver, readAdaptiveCard, remark, type Seen } from './driver.ts';

export function teamsDriver(teams: FakeTeams, channel = teams.addChannel('ops')): Driver {
  const names = new Map<string, string>();

  const read = (source: TeamsMessage): Seen => ({
    ...(source.card ? readAdaptiveCard(source.card) : remark(source.id, source.text!)),
    id: source.id,
    pings: source.pinged.map((id) => names.get(id) ?? id),
    source,
  });
  const under = (id?: string) =>
    teams
      .botMessages(channel)
      .filter(({ thread }) => thread === id)
      .map(read);

  return {
    address: { service: 'teams', id: channel.id },
    channel: async () => under(undefined),
    thread: async (card) => under(card.id),
    violations: () => teams.violations.splice(0),

    async person(name, { locale, outsider } = {}) {
      const person = teams.addPerson(name, {
        ...(locale && { locale: 'ja-JP' }),
        ...(outsider === 'guest' && { role: 'guest' }),
      });
      names.set(person.id, name);
      await person.install(channel);

      return {
        type: (words, thread) => person.mention(words, thread ? { thread: thread.source } : { channel }),
        async press({ source }, label) {
          const question = cardButtons(source.card).find(({ title }) => title === label)?.card;
          const { card } = await person.pressStale(source, label);
          if (question) await person.pressStale({ ...source, card }, question.actions[0].title);
        },
        pick: ({ source, buttons }, { name, slug }) =>
          person.press(source, buttons[0]!, { [cardInputs(source.card)[0].label]: `${name} · ${slug}` }),
        submit: ({ source }, label, values) => person.press(source, label, values),
        privately: async () => [
          ...person.notices().map((text, index) => remark(`notice ${index}`, text)),
          ...person.dms().map(read),
        ],
      };
    },
  };
}
