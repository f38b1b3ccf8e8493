import type { Role } from '../core/actor.ts';
import { Refusal } from '../core/refusal.ts';
import { email as emailSchema, type People } from '../definition/schema/values.ts';
import type { Member } from '../store/members.ts';
import { msg } from '../text/message.ts';
import { admit, editing } from './audited.ts';
import type { Caller, Context } from './context.ts';
import { normalEmail, parseField } from './names.ts';

export interface Members {
  list(caller: Caller): Promise<Member[]>;
  get(caller: Caller, email: string): Promise<Member>;
  put(caller: Caller, email: string, role: Role): Promise<Member>;
  /** Ends their sign-ins and tokens too. */
  remove(caller: Caller, email: string): Promise<void>;
  /** Whom a step means by `people`. It is for delivery, which acts for nobody, so it takes no caller. */
  matching(project: string, people: People): Promise<Member[]>;
}

export function createMembers(context: Context): Members {
  const { members, credentials } = context;

  async function find(project: string, typed: string): Promise<Member> {
    const email = normalEmail(typed);
    const role = await members.roleOf(project, email);
    if (!role) throw new Refusal('not_found', msg('services.noSuchMember', { email }));
    return { project, email, role };
  }

  async function assertAnotherAdmin(project: string, email: string): Promise<void> {
    const admins = await members.list(project, { roles: ['admin'], members: [] });
    if (admins.every((admin) => admin.email === email))
      throw new Refusal('conflict', msg('services.lastAdmin', { email }));
  }

  return {
    matching: members.list,

    async list(caller) {
      await admit(context, caller, 'members');
      return members.list(caller.project);
    },

    async get(caller, email) {
      await admit(context, caller, 'members');
      return find(caller.project, email);
    },

    put: (caller, typed, role) =>
      editing(
        context,
        caller,
        { action: 'member.set', target: normalEmail(typed), right: 'administer' },
        async (edit) => {
          const member = { project: caller.project, email: parseField('email', emailSchema, typed), role };
          const before = await members.roleOf(member.project, member.email);
          if (before === role) return member;
          if (before === 'admin') await assertAnotherAdmin(member.project, member.email);
          await edit.commit({ role, before: before ?? null }, () => members.put(member));
          return member;
        },
      ),

    remove: (caller, typed) =>
      editing(
        context,
        caller,
        { action: 'member.remove', target: normalEmail(typed), right: 'administer' },
        async (edit) => {
          const { project, email, role } = await find(caller.project, typed);
          if (role === 'admin') await assertAnotherAdmin(project, email);
          await edit.commit({ before: role }, async () => {
            // These first: if we die in between, no old token is left to wake when the person is added again.
            await credentials.removeHeldBy(email, project);
            await members.remove(project, email);
          });
        },
      ),
  };
}
