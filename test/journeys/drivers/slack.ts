import { buttonLabels, type FakeSlack, pings, visibleText } from '../../fakes/slack/index.ts';
import { objectsIn } from '../../fakes/slack/service.ts';
import { type Driver, linksIn, remark, type Seen } from './driver.ts';

export function slackDriver(slack: FakeSlack, channel = slack.addChannel('ops')): Driver {
  const names = new Map<string, string>();

  const read = (source: any): Seen => ({
    id: source.ts ?? source.id,
    text: visibleText(source),
    buttons: buttonLabels(source),
    guarded: objectsIn(source.blocks).flatMap(({ confirm, type, text }) =>
      confirm && type ? text.text : [],
    ),
    links: linksIn(source.blocks),
    pings: pings(source).map((id) => names.get(id) ?? id),
    source,
  });
  const fromBot = (messages: { user: string }[]) =>
    messages.filter(({ user }) => user === slack.botUserId).map(read);

  return {
    address: { service: 'slack', id: channel.id },
    channel: async () => fromBot(slack.messages(channel)),
    thread: async (card) => fromBot(slack.thread(card.source)),
    violations: () => slack.violations.splice(0),

    async person(name, { locale, outsider } = {}) {
      const person = slack.addPerson(name, {
        ...(locale && { locale: 'ja-JP' }),
        ...(outsider === 'guest' && { guest: 'multi-channel' }),
      });
      names.set(person.id, name);
      let submitted: { id: string; errors: Record<string, string> } | undefined;

      function forms(): Seen[] {
        const modal = person.modal();
        if (!modal) return [];
        const errors = submitted?.id === modal.id ? submitted.errors : {};
        const seen = read(modal);
        return [{ ...seen, errors, text: [seen.text, ...Object.values(errors)].join('\n') }];
      }

      return {
        type: (words, thread) =>
          thread
            ? person.mention(words, { thread: thread.source })
            : person.command(`/runbook ${words}`, channel),
        press: (message, label) => person.pressStale(message.source, label),
        pick: (picker, { name, slug }) => person.choose(picker.source, /./, `${name} · ${slug}`),
        async submit({ id }, _label, values) {
          submitted = { id, errors: (await person.submit(values)).errors };
        },
        privately: async () => [
          ...[...person.dms(), ...person.ephemerals()].map(read),
          ...slack
            .files()
            .filter((file) => file.channel === person.dmChannel.id)
            .map(({ id, content }) => remark(id, content!)),
          ...forms(),
        ],
      };
    },
  };
}
