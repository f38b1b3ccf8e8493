import { randomUUID } from 'node:crypto';
import { Refusal } from '../core/refusal.ts';
import type { Credential } from '../store/credentials.ts';
import { msg } from '../text/message.ts';
import { attempting, commit } from './audited.ts';
import type { Caller, Context } from './context.ts';
import { authorize } from './rights.ts';

export const LINK_SECONDS = 15 * 60;
export const SESSION_SECONDS = 7 * 86_400;

export interface SignIns {
  /** A one-time link that signs the caller in. Only they may see it. */
  link(caller: Caller): Promise<string>;
  /** Spends a link, and gives the secret of a new session. */
  signIn(linkSecret: string): Promise<{ caller: Caller; secret: string }>;
  signOut(sessionSecret: string): Promise<void>;
  /** Whose session or token this is. A secret is of no use as the other kind. */
  authenticate(secret: string, kind: 'session' | 'token'): Promise<Caller>;
}

export function createSignIns(context: Context): SignIns {
  const { credentials, clock } = context;
  const isLive = (credential?: Credential): credential is Credential =>
    credential !== undefined && (credential.expiresAt?.getTime() ?? Infinity) > clock();

  return {
    link: (caller) =>
      attempting(context, caller, { action: 'sign_in.link', target: caller.actor.id }, async () => {
        await authorize(context, caller, 'see');
        if (caller.actor.kind !== 'person' || caller.token)
          throw new Refusal('forbidden', msg('services.peopleOnly'));
        return issueLink(context, caller, caller.actor.id);
      }),

    async signIn(linkSecret) {
      const link = await credentials.takeLink(linkSecret);
      if (!isLive(link))
        throw new Refusal('unauthenticated', msg('services.linkSpent', { seconds: LINK_SECONDS }));
      const caller = callerOf(link);
      const deed = { action: 'sign_in', target: link.holder };
      await attempting(context, caller, deed, () => authorize(context, caller, 'see'));
      const secret = await commit(context, caller, deed, () =>
        issue(context, 'session', link, SESSION_SECONDS),
      );
      return { caller, secret };
    },

    async signOut(secret) {
      const session = await credentials.find(secret);
      if (session?.kind !== 'session') return;
      const deed = { action: 'sign_out', target: session.holder };
      await commit(context, callerOf(session), deed, () => credentials.remove(session._id));
    },

    async authenticate(secret, kind) {
      const credential = await credentials.find(secret);
      const kinds = kind === 'token' ? ['personal', 'program'] : ['session'];
      if (isLive(credential) && kinds.includes(credential.kind)) return callerOf(credential);
      throw new Refusal(
        'unauthenticated',
        msg(kind === 'token' ? 'services.badToken' : 'services.signedOut'),
      );
    },
  };
}

/** The secret is in the fragment, which reaches no server's log and no link preview. */
export async function issueLink(context: Context, caller: Caller, holder: string): Promise<string> {
  const secret = await commit(context, caller, { action: 'sign_in.link', target: holder }, () =>
    issue(context, 'link', { holder, project: caller.project }, LINK_SECONDS),
  );
  return `${context.publicUrl}/login#${secret}`;
}

function issue(
  { credentials, clock }: Context,
  kind: 'link' | 'session',
  { holder, project }: Pick<Credential, 'holder' | 'project'>,
  seconds: number,
): Promise<string> {
  const createdAt = clock();
  const expiresAt = new Date(createdAt + seconds * 1000);
  return credentials.issue({ _id: randomUUID(), kind, holder, project, createdAt, expiresAt });
}

function callerOf({ _id, kind, holder, project, role }: Credential): Caller {
  const actor = { kind: kind === 'program' ? 'program' : 'person', id: holder } as const;
  const isToken = kind === 'personal' || kind === 'program';
  return isToken
    ? { actor, surface: 'api', project, token: { id: _id, project, role } }
    : { actor, surface: 'web', project };
}
