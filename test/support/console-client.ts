import { randomUUID } from 'node:crypto';
import { vi } from 'vitest';
import type { Answer, ConsoleMessage, History } from '../../src/chat/console/wire.ts';

/** A message as a person reads it. */
export interface Seen extends ConsoleMessage {
  text: string;
  buttons: string[];
}

export type ConsoleClient = Awaited<ReturnType<typeof signInToConsole>>;

/** Spends a sign-in link, and uses the console as its page does. `url` is asked again after a restart. */
export async function signInToConsole(
  url: () => string,
  link: string,
  { project = 'default', locale = 'en' } = {},
) {
  let cookie = '';
  const call = (path: string, body?: object) =>
    fetch(new URL(path, `${url()}/console/${project}/`), {
      method: body ? 'POST' : 'GET',
      headers: { cookie, origin: url(), 'accept-language': locale, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  const session = await succeeded(call('/api/v1/session', { token: new URL(link).hash.slice(1) }));
  cookie = session.headers.getSetCookie()[0]!.split(';')[0]!;

  const json = async <Body>(path: string, body?: object) =>
    (await (await succeeded(call(path, body))).json()) as Body;

  async function send(path: string, body: object): Promise<Seen | undefined> {
    const { message } = await json<Answer>(path, { eventId: randomUUID(), ...body });
    return message && read(message);
  }

  /** All that this person can see, threads included, oldest first. */
  async function messages(): Promise<Seen[]> {
    const found = new Map<string, Seen>();
    for (let query: string | undefined = ''; query !== undefined; ) {
      const page: History = await json<History>(`messages${query}`);
      for (const message of page.messages) found.set(message.id, read(message));
      query = page.before && `?before=${page.before}`;
    }
    return [...found.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  return {
    call,
    messages,
    /** Gives the private reply, if there is one. So does `press`. */
    type: (text: string, { thread, eventId }: { thread?: Seen; eventId?: string } = {}) =>
      send('words', { text, message: thread?.id, ...(eventId && { eventId }) }),

    /** Says yes where the button asks first. `values` go by a field's name, or `choice` for the picker. */
    press(message: Seen, label: string, values: Record<string, string> = {}) {
      const button = buttonsOf(message).find(({ title }) => title === label);
      if (!button) throw new Error(`There is no "${label}" among: ${message.buttons.join(', ')}`);
      const { data } = button.card?.actions[0] ?? button;
      const inputs = nodesIn(message.card)
        .filter(({ type }) => type?.startsWith('Input.'))
        .map(({ id, value }) => [
          id,
          values[id === data.picker ? 'choice' : id.replace('field:', '')] ?? value,
        ]);
      return send('presses', { message: message.id, data: { ...Object.fromEntries(inputs), ...data } });
    },

    /** Waits for the newest message that has this in its text, or that passes this check. */
    sees: (wanted: string | ((message: Seen) => boolean)) =>
      vi.waitFor(async () => {
        const all = await messages();
        const found = all.findLast(typeof wanted === 'string' ? ({ text }) => text.includes(wanted) : wanted);
        if (!found) throw new Error(`No ${wanted} in:\n${all.map(({ text }) => text).join('\n--\n')}`);
        return found;
      }, 30_000),

    file: async (message: Seen) => (await succeeded(call(`files/${message.id}/download`))).text(),
  };
}

async function succeeded(call: Promise<Response>): Promise<Response> {
  const response = await call;
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  return response;
}

function read(message: ConsoleMessage): Seen {
  const lines = nodesIn(message.card).flatMap(
    ({ inlines, label }) => inlines?.map(({ text }) => text).join('') ?? label ?? [],
  );
  return { ...message, text: lines.join('\n'), buttons: buttonsOf(message).map(({ title }) => title) };
}

function buttonsOf({ card }: ConsoleMessage): any[] {
  return nodesIn(card).flatMap(({ actions }) => actions ?? []);
}

function nodesIn(node: any): any[] {
  return node ? [node, ...(node.body ?? node.items ?? node.columns ?? []).flatMap(nodesIn)] : [];
}
