import { optionsShape, shapeViolations } from './block-shapes.ts';
import { onWire } from './chat-methods.ts';
import {
  type Entry,
  enter,
  type Field,
  fieldsOf,
  findField,
  isBlank,
  labelOf,
  stateOf,
} from './form-state.ts';
import type { Ack, Inbound } from './inbound.ts';
import { optionsOf } from './reading.ts';
import type { Label } from './service.ts';
import { pushView, updateView, withIds } from './view-methods.ts';
import {
  APP,
  errorOf,
  type Message,
  SlackError,
  TEAM,
  type User,
  type View,
  type Workspace,
} from './workspace.ts';

type Target = Message | View;
const isView = (target: Target): target is View => 'hash' in target;

export function newTrigger(workspace: Workspace, user: string): string {
  const id = workspace.nextId('trigger.');
  workspace.triggers.set(id, { user, at: workspace.clock() });
  return id;
}

export function newResponseUrl(
  workspace: Workspace,
  user: string,
  channel: string,
  source?: Message,
): string {
  const id = workspace.nextId('R');
  workspace.responseUrls.set(id, { user, channel, source, at: workspace.clock(), uses: 0 });
  return `${workspace.url}/response_url/${id}`;
}

/** What one person can do with buttons, menus and modals. */
export function interactions(workspace: Workspace, inbound: Inbound, user: User) {
  const stack = workspace.stackOf(user.id);
  // As in Slack, an entry outlives an update of its view for as long as both ids stay the same.
  const entered = new Map<string, unknown>();
  const keyOf = (target: Target, { block, control }: Field) =>
    JSON.stringify([isView(target) ? target.id : target.ts, block.block_id, control.action_id]);
  const stateIn = (target: Target, field: Field) => stateOf(field.control, entered.get(keyOf(target, field)));

  function current(target: Target | undefined): Target {
    const views = [stack.at(-1), workspace.homes.get(user.id)];
    const now =
      target &&
      (isView(target)
        ? views.find((view) => view?.id === target.id)
        : workspace.find(target.channel, target.ts));
    if (!now || (now.onlyFor ?? user.id) !== user.id)
      throw new Error(`${user.name} sees no such message or view.`);
    return now;
  }

  function contextOf(target: Target) {
    const state = { values: {} as Record<string, object> };
    for (const field of fieldsOf(withIds(target.blocks))) {
      const { block, control } = field;
      if (['button', 'overflow', 'image'].includes(control.type)) continue;
      state.values[block.block_id] = {
        ...state.values[block.block_id],
        [control.action_id]: stateIn(target, field),
      };
    }
    if (isView(target))
      return { container: { type: 'view', view_id: target.id }, view: { ...target, state } };
    const { channel, ts, thread_ts, onlyFor } = target;
    return {
      container: {
        type: 'message',
        channel_id: channel,
        message_ts: ts,
        thread_ts,
        is_ephemeral: Boolean(onlyFor),
      },
      channel: { id: channel, name: workspace.channels.get(channel)?.name },
      message: onlyFor ? undefined : onWire(workspace, target),
      state,
    };
  }

  const send = (type: string, target: Target, more: object = {}) =>
    inbound.deliver('interactive', {
      type,
      api_app_id: APP,
      team: { id: TEAM, domain: 'fake' },
      user: { id: user.id, username: user.name, name: user.name, team_id: user.team },
      ...contextOf(target),
      ...more,
    });
  const idsOf = ({ block, control }: Field) => ({ block_id: block.block_id, action_id: control.action_id });

  const act = (target: Target, field: Field, action: object) =>
    send('block_actions', target, {
      trigger_id: newTrigger(workspace, user.id),
      response_url: isView(target) ? undefined : newResponseUrl(workspace, user.id, target.channel, target),
      actions: [{ ...idsOf(field), ...action, action_ts: workspace.nextTs() }],
    });

  async function press(target: Target, label: Label): Promise<Ack & { url?: string }> {
    const field = findField(withIds(target.blocks), label, { button: true });
    const { type, text, value, url } = field.control;
    return { ...(await act(target, field, { type, text, value, url })), url };
  }

  async function offer(target: Target, field: Field, typed: string): Promise<any[]> {
    if (!field.control.type.endsWith('external_select')) return optionsOf(field.control);
    if (typed.length < (field.control.min_query_length ?? 3)) return [];
    const { body = {} } = await send('block_suggestion', target, { ...idsOf(field), value: typed });
    workspace.violations.push(...shapeViolations(optionsShape, body, 'block_suggestion'));
    return optionsOf(body);
  }

  async function choose(shown: Target | undefined, label: Label, entry: Entry): Promise<Ack | undefined> {
    const target = current(shown);
    const field = findField(withIds(target.blocks), label);
    entered.set(
      keyOf(target, field),
      await enter(field.control, entry, (typed) => offer(target, field, typed)),
    );
    const tellsApp = field.block.type !== 'input' || field.block.dispatch_action;
    return tellsApp ? act(target, field, stateIn(target, field)) : undefined;
  }

  async function fill(entries: Record<string, Entry>) {
    for (const [label, entry] of Object.entries(entries)) await choose(stack.at(-1), label, entry);
  }

  function applySubmission(view: View, inputs: Field[], body: any, errors: Record<string, string>) {
    const action = body?.response_action;
    if (action === 'update') updateView(workspace, { view_id: view.id, view: body.view });
    else if (action === 'push') pushView(workspace, stack, body.view);
    else if (action === 'clear') stack.length = 0;
    else if (action === 'errors') {
      for (const [id, text] of Object.entries<string>(body.errors)) {
        const field = inputs.find(({ block }) => block.block_id === id);
        if (!field || !text) throw new SlackError('invalid_response', `no input shows an error for ${id}`);
        errors[labelOf(field)] = text;
      }
    } else if (Object.keys(body ?? {}).length > 0)
      throw new SlackError('invalid_response', 'unknown response_action');
    else if (stack.at(-1)?.id === view.id) stack.pop();
  }

  return {
    /** Presses a button that is in the message or view as it is now. A link button's answer has its `url`. */
    press: async (target: Target | undefined, label: Label) => press(current(target), label),
    /** Presses a button in a copy read earlier, as on a phone that has not caught up. */
    pressStale: press,
    /** Sets a menu or field, found by its label or placeholder; an external select loads its options first. */
    choose,
    /** The texts of the options that a menu offers after typing this. */
    async search(shown: Target | undefined, label: Label, typed = ''): Promise<string[]> {
      const target = current(shown);
      return (await offer(target, findField(withIds(target.blocks), label), typed)).map(
        ({ text }) => text.text,
      );
    },
    /** Enters values in the open modal, by label. */
    fill,
    /** Fills in and submits the open modal. `errors` are the app's, by label. Throws if a required field is empty. */
    async submit(entries: Record<string, Entry> = {}): Promise<Ack & { errors: Record<string, string> }> {
      await fill(entries);
      const view = current(stack.at(-1)) as View;
      if (!view.submit) throw new Error('The modal has no submit button.');
      const inputs = fieldsOf(view.blocks).filter(({ block }) => block.type === 'input');
      const empty = inputs.find((field) => !field.block.optional && isBlank(stateIn(view, field)));
      if (empty) throw new Error(`Slack would not submit without "${labelOf(empty)}".`);
      const ack = await send('view_submission', view, { trigger_id: newTrigger(workspace, user.id) });
      const errors = {};
      if (ack.status === 200)
        errorOf(workspace, 'view_submission', () => applySubmission(view, inputs, ack.body, errors));
      return { ...ack, errors };
    },
    async closeModal() {
      const view = current(stack.at(-1)) as View;
      stack.length = view.clear_on_close ? 0 : stack.length - 1;
      if (view.notify_on_close) await send('view_closed', view, { is_cleared: Boolean(view.clear_on_close) });
    },
    modal: () => structuredClone(stack.at(-1)),
    home: () => structuredClone(workspace.homes.get(user.id)),
  };
}
