import type { Role } from '../core/actor.ts';
import { Refusal } from '../core/refusal.ts';
import type { Credential } from '../store/credentials.ts';
import { msg } from '../text/message.ts';
import { admit, type Edit, editing } from './audited.ts';
import type { Caller, Context } from './context.ts';
import { parseField, plainName } from './names.ts';
import { forbidden, hasRight } from './rights.ts';

export type Token = Credential;

export interface IssuedToken {
  credential: Token;
  secret: string;
}

export interface Tokens {
  /** The caller's own; for an admin, everyone's. */
  list(caller: Caller): Promise<Token[]>;
  /** With a role, a token for a program. Without, one that acts as the caller. */
  create(caller: Caller, request: { name: string; role?: Role }): Promise<IssuedToken>;
  revoke(caller: Caller, id: string): Promise<void>;
}

export function createTokens(context: Context): Tokens {
  const { credentials, members } = context;

  async function visibleTo({ project, actor }: Caller, role: Role): Promise<Token[]> {
    const tokens = await credentials.tokens(project);
    if (hasRight(role, 'administer')) return tokens;
    // Two programs may have one name, and the lesser must not reach the other's token.
    return tokens.filter((token) => token.holder === actor.id && (token.role ?? role) === role);
  }

  return {
    list: async (caller) => visibleTo(caller, await admit(context, caller, 'tokens')),

    create: (caller, { name, role }) =>
      editing(
        context,
        caller,
        { action: 'token.create', target: name, right: role ? 'administer' : 'see' },
        async (edit) => {
          const { project, actor } = caller;
          parseField('name', plainName, name);
          if (actor.kind !== 'person') throw new Refusal('forbidden', msg('services.peopleOnly'));
          if (role) return issueToken(context, edit, { kind: 'program', holder: name, project, name, role });
          if (!(await members.roleOf(project, actor.id)))
            throw await forbidden(context, caller, msg('services.tokensForMembers'));
          return issueToken(context, edit, { kind: 'personal', holder: actor.id, project, name });
        },
      ),

    revoke: (caller, id) =>
      editing(context, caller, { action: 'token.revoke', target: id, right: 'see' }, async (edit) => {
        const token = (await visibleTo(caller, edit.role)).find(({ _id }) => _id === id);
        if (!token) throw new Refusal('not_found', msg('services.noSuchToken'));
        await credentials.remove(id);
        await edit.record({ holder: token.holder });
      }),
  };
}

export async function issueToken(
  { credentials, clock }: Context,
  edit: Edit,
  token: Omit<Token, '_id' | 'createdAt'>,
): Promise<IssuedToken> {
  const issued = await credentials.issue({ ...token, createdAt: clock() });
  await edit.record({ id: issued.credential._id, holder: token.holder, role: token.role ?? null });
  return issued;
}
