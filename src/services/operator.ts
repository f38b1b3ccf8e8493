import { readFile } from 'node:fs/promises';
import { Refusal } from '../core/refusal.ts';
import { joined } from '../definition/listed.ts';
import { msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import { editing } from './audited.ts';
import { type Caller, type Context, DEFAULT_PROJECT } from './context.ts';
import { normalEmail } from './names.ts';
import { createRunbooks } from './runbooks/index.ts';
import { issueLink } from './sign-ins.ts';
import { issueToken } from './tokens.ts';

/** The admin of an installation whose settings name none. No chat service can vouch for this address. */
export const LOCAL_ADMIN = 'admin@runbook.localhost';

/** What may be done with the server's own settings, and no role. */
export interface Operator {
  /** Makes the default project and its first admins. With none named, a local one, and an example to run. */
  setUp(admins: readonly string[]): Promise<void>;
  signInLink(email: string, project: string): Promise<string>;
  token(email: string, project: string): Promise<string>;
  /** A link for the local admin, while there is one. */
  localSignInLink(): Promise<string | undefined>;
}

const EXAMPLE = new URL('../../examples/hello.yaml', import.meta.url);

export function createOperator(context: Context): Operator {
  const { projects, members } = context;
  const operatorIn = (project: string): Caller => ({
    actor: { kind: 'operator', id: 'operator' },
    surface: 'cli',
    project,
  });
  const operator = operatorIn(DEFAULT_PROJECT);
  const appointed = async (): Promise<string[]> => (await projects.get(DEFAULT_PROJECT))?.appointed ?? [];

  /** Once for each address, so that a restart doesn't bring back an admin who was removed. */
  function appoint(email: string): Promise<void> {
    return editing(
      context,
      operator,
      { action: 'member.set', target: email, right: 'administer' },
      async (edit) => {
        if ((await appointed()).includes(email)) return;
        await edit.commit({ role: 'admin' }, async () => {
          await members.put({ project: DEFAULT_PROJECT, email, role: 'admin' });
          await projects.noteAppointed(DEFAULT_PROJECT, email);
        });
      },
    );
  }

  async function installExample(): Promise<void> {
    const runbooks = createRunbooks(context);
    await runbooks.save(operator, 'hello', await readFile(EXAMPLE, 'utf8'));
    await runbooks.setStatus(operator, 'hello', 'active');
  }

  async function assertMember(project: string, email: string): Promise<void> {
    if (await members.roleOf(project, email)) return;
    const all = await members.list(project);
    const admins = joined(all.flatMap((member) => (member.role === 'admin' ? member.email : [])));
    const known = all.map((member) => member.email);
    throw new Refusal(
      'not_found',
      withSuggestion(msg('services.addMemberFirst', { email, admins }), email, known),
    );
  }

  function signInLink(typed: string, project: string): Promise<string> {
    const [email, caller] = [normalEmail(typed), operatorIn(project)];
    return editing(
      context,
      caller,
      { action: 'sign_in.link', target: email, right: 'administer' },
      async () => {
        await assertMember(project, email);
        return issueLink(context, caller, email);
      },
    );
  }

  return {
    signInLink,

    async setUp(admins) {
      await projects.create(DEFAULT_PROJECT);
      const before = await appointed();
      if (admins.length === 0 && before.length === 0) {
        await installExample();
        await appoint(LOCAL_ADMIN);
      }
      for (const email of admins) if (!before.includes(email)) await appoint(email);
    },

    token(typed, project) {
      const holder = normalEmail(typed);
      return editing(
        context,
        operatorIn(project),
        { action: 'token.create', target: holder, right: 'administer' },
        async (edit) => {
          await assertMember(project, holder);
          return (
            await issueToken(context, edit, { kind: 'personal', holder, project, name: 'command-line' })
          ).secret;
        },
      );
    },

    localSignInLink: async () =>
      (await members.roleOf(DEFAULT_PROJECT, LOCAL_ADMIN)) && signInLink(LOCAL_ADMIN, DEFAULT_PROJECT),
  };
}
