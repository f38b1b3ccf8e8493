import { viewViolations } from './block-kit.ts';
import { controlsOf } from './reading.ts';
import { APP, knownUser, SlackError, TEAM, type View, type Workspace } from './workspace.ts';

/** Slack names the blocks and controls that the app left unnamed. */
export const withIds = (blocks: any[] = []): any[] =>
  structuredClone(blocks).map((block, index) => {
    for (const [place, control] of controlsOf(block).entries()) control.action_id ??= `auto${index}.${place}`;
    return { block_id: `auto${index}`, ...block };
  });

function accept(workspace: Workspace, view: any, type: View['type'], id = workspace.nextId('V')): View {
  const problems = viewViolations(view, type);
  if (problems.length > 0) throw new SlackError('invalid_arguments', ...problems);
  const added = { id, hash: workspace.nextTs(), team_id: TEAM, app_id: APP, blocks: withIds(view.blocks) };
  return { private_metadata: '', callback_id: '', ...view, ...added };
}

export function pushView(workspace: Workspace, stack: View[], view: any): View {
  if (stack.length >= 3) throw new SlackError('push_limit_reached', 'a stack holds 3 modals');
  const pushed = accept(workspace, view, 'modal');
  stack.push({
    ...pushed,
    root_view_id: stack[0]?.id ?? pushed.id,
    previous_view_id: stack.at(-1)?.id ?? null,
  });
  return stack.at(-1)!;
}

export function updateView(workspace: Workspace, args: any): View {
  const isMeant = (view: View) =>
    args.view_id ? view.id === args.view_id : view.external_id === args.external_id;
  const stack = [...workspace.stacks.values()].find((each) => each.some(isMeant));
  if (!stack) throw new SlackError('not_found');
  const index = stack.findIndex(isMeant);
  const { id, hash, root_view_id, previous_view_id } = stack[index]!;
  if (args.hash && args.hash !== hash) throw new SlackError('hash_conflict');
  stack[index] = { ...accept(workspace, args.view, 'modal', id), root_view_id, previous_view_id };
  return stack[index];
}

export function viewMethods(workspace: Workspace) {
  function exchange(id: string): View[] {
    const trigger = workspace.triggers.get(id);
    if (!trigger) throw new SlackError('invalid_trigger_id', 'no such trigger was given out');
    if (trigger.used) throw new SlackError('exchanged_trigger_id', 'a trigger has one use');
    if (workspace.clock() - trigger.at > workspace.triggerLifeMs)
      throw new SlackError('expired_trigger_id', 'a trigger lives 3 s');
    trigger.used = true;
    return workspace.stackOf(trigger.user);
  }

  return {
    'views.open'(args: any) {
      const stack = exchange(args.trigger_id);
      stack.length = 0;
      return { view: pushView(workspace, stack, args.view) };
    },
    'views.push'(args: any) {
      const stack = exchange(args.trigger_id);
      if (stack.length === 0) throw new SlackError('not_found');
      return { view: pushView(workspace, stack, args.view) };
    },
    'views.update': (args: any) => ({ view: updateView(workspace, args) }),
    'views.publish'(args: any) {
      const old = workspace.homes.get(knownUser(workspace, args.user_id).id);
      if (args.hash && args.hash !== old?.hash) throw new SlackError('hash_conflict');
      const view = accept(workspace, args.view, 'home', old?.id);
      workspace.homes.set(args.user_id, view);
      return { view };
    },
  };
}
