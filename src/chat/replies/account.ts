import type { Right } from '../../services/rights.ts';
import { LINK_SECONDS } from '../../services/sign-ins.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { code, footnote, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import type { Visit } from '../visit.ts';
import { notice, titled } from './notice.ts';

const WORDS: [usage: string, right: Right, meaning: MessageKey][] = [
  ['run', 'run', 'chat.help_pick'],
  ['run <runbook> [name=value …]', 'run', 'chat.help_run'],
  ['run <runbook> [name=value …] --live', 'run', 'chat.help_live'],
  ['test <runbook> [name=value …]', 'run', 'chat.help_test'],
  ['approve | reject [<run>] [comment]', 'approve', 'chat.help_approve'],
  ['answer [<run>] [name=value …]', 'run', 'chat.help_answer'],
  ['retry | skip | skip item [<run>] [comment]', 'run', 'chat.help_recover'],
  ['cancel [<run>] [comment]', 'stop', 'chat.help_cancel'],
  ['status [<run>]', 'see', 'chat.help_status'],
  ['logs <run> [step]', 'see', 'chat.help_logs'],
  ['timeline [<run>]', 'see', 'timeline.help'],
  ['history <runbook>', 'see', 'chat.help_history'],
  ['list [words or #tag]', 'see', 'chat.help_list'],
  ['show <runbook>', 'see', 'chat.help_show'],
  ['login', 'see', 'chat.help_login'],
  ['whoami', 'see', 'chat.help_whoami'],
];

export async function help({ services, caller, view }: Visit): Promise<Reply> {
  const [{ rights }, projects] = await Promise.all([
    services.callers.whoami(caller),
    services.projects.list(caller),
  ]);
  const lines = WORDS.filter(([, right]) => rights.includes(right)).map(([usage, , meaning]) => [
    code(usage),
    ` — ${say(view, meaning)}`,
  ]);
  return titled(say(view, 'chat.helpTitle'), [
    paragraph(...lines),
    footnote(
      say(view, 'chat.helpRuns'),
      rights.includes('run') && say(view, 'chat.helpValues'),
      projects.length > 1 && say(view, 'chat.helpProjects'),
    ),
  ]);
}

export async function whoami({ services, caller, view }: Visit): Promise<Reply> {
  const email = caller.actor.id;
  const projects = await services.projects.list(caller);
  if (projects.length < 2) {
    const { role } = await services.callers.whoami(caller);
    return notice(view, msg('chat.youAre', { email, role: msg(`engine.role_${role}`) }));
  }
  const roles = projects.map(({ name, role }) =>
    msg('chat.roleIn', { role: msg(`engine.role_${role}`), name }),
  );
  return notice(view, msg('chat.youAreInProjects', { email, roles, here: caller.project }));
}

export async function login({ services, caller, view }: Visit): Promise<Reply> {
  const button = { label: say(view, 'chat.signIn'), url: await services.signIns.link(caller) };
  return notice(view, msg('chat.signInLead', { seconds: LINK_SECONDS }), 'neutral', [button]);
}
