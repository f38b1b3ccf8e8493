import { randomUUID } from 'node:crypto';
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
  /** With a role, a token for a program. Without, one that acts as the caller. Made with a token, it ends with that. */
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

  /** Read within the edit, as a revocation may have come since the caller was let in. */
  async function makersFor({ project, token }: Caller): Promise<string[] | undefined> {
    if (!token) return undefined;
    const maker = (await credentials.tokens(project)).find(({ _id }) => _id === token.id);
    if (!maker) throw new Refusal('unauthenticated', msg('services.badToken'));
    return [maker._id, ...(maker.makers ?? [])];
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
          const token = { project, name, makers: await makersFor(caller) };
          if (role) return issueToken(context, edit, { ...token, kind: 'program', holder: name, role });
          if (!(await members.roleOf(project, actor.id)))
            throw await forbidden(context, caller, msg('services.tokensForMembers'));
          return issueToken(context, edit, { ...token, kind: 'personal', holder: actor.id });
        },
      ),

    revoke: (caller, id) =>
      editing(context, caller, { action: 'token.revoke', target: id, right: 'see' }, async (edit) => {
        const token = (await visibleTo(caller, edit.role)).find(({ _id }) => _id === id);
        if (!token) throw new Refusal('not_found', msg('services.noSuchToken'));
        await edit.commit({ holder: token.holder }, () => credentials.remove(id));
      }),
  };
}

export async function issueToken(
  { credentials, clock }: Context,
  edit: Edit,
  token: Omit<Token, '_id' | 'createdAt'>,
): Promise<IssuedToken> {
  const credential = { ...token, _id: randomUUID(), createdAt: clock() };
  const { _id: id, holder, role = null, makers } = credential;
  const details = { id, holder, role, made_with: makers?.[0] ?? null };
  return { credential, secret: await edit.commit(details, () => credentials.issue(credential)) };
}
