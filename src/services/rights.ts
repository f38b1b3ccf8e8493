import { ROLES, type Role } from '../core/actor.ts';
import { Refusal } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import type { Caller, Context } from './context.ts';

const HOLDERS = {
  see: ROLES,
  run: ['admin', 'editor', 'worker'],
  stop: ['admin', 'editor', 'worker'],
  edit: ['admin', 'editor'],
  approve: ['admin', 'editor'],
  administer: ['admin'],
} satisfies Record<string, readonly Role[]>;

/** What a role allows. A runbook or a step may narrow it. */
export type Right = keyof typeof HOLDERS;

const ADMINS_NAMED = 3;

export function hasRight(role: Role, right: Right): boolean {
  return HOLDERS[right].some((holder) => holder === role);
}

export function rightsOf({ actor }: Caller, role: Role): Right[] {
  const rights = (Object.keys(HOLDERS) as Right[]).filter((right) => hasRight(role, right));
  return actor.kind === 'person' ? rights : rights.filter((right) => right !== 'approve');
}

/** The caller's role at this moment, provided that it has the right. */
export async function authorize(context: Context, caller: Caller, right: Right): Promise<Role> {
  const role = await roleOf(context, caller);
  if (role) {
    await assertRight(context, caller, role, right);
    return role;
  }
  const { project, token } = caller;
  if (!(await context.projects.get(project))) throw new UnknownProject(project);
  if (token && token.project !== project) {
    throw new Refusal('forbidden', msg('services.tokenOfOtherProject', { project: token.project }));
  }
  throw await forbidden(context, caller, msg('services.notMember'));
}

export async function assertRight(context: Context, caller: Caller, role: Role, right: Right): Promise<void> {
  if (right === 'see' || hasRight(role, right)) return;
  throw await forbidden(
    context,
    caller,
    msg(`services.mayNot_${right}`, { role: msg(`engine.role_${role}`) }),
  );
}

/** A refusal that says whom to ask. */
export async function forbidden(
  { members }: Context,
  { project }: Caller,
  reason: Message,
): Promise<Refusal> {
  const admins = await members.list(project, { roles: ['admin'], members: [] });
  const names = admins.slice(0, ADMINS_NAMED).map(({ email }) => email);
  return new Refusal('forbidden', msg('services.askAdmin', { reason, names }));
}

export class UnknownProject extends Refusal {
  constructor(project: string) {
    super('not_found', msg('services.noSuchProject', { project }));
  }
}

async function roleOf({ members, projects }: Context, caller: Caller): Promise<Role | undefined> {
  const { actor, project, token, isOutsider } = caller;
  if (isOutsider || (token && token.project !== project)) return undefined;
  if (actor.kind === 'operator') return (await projects.get(project)) && 'admin';
  if (actor.kind !== 'person') return token?.role;
  const role = await members.roleOf(project, actor.id);
  // A token would outlast its holder's place in the workspace, so the default role never covers one.
  return role || token ? role : (await projects.get(project))?.defaultRole;
}
