import { Refusal } from '../../core/refusal.ts';
import { quoted } from '../../definition/listed.ts';
import type { AgentRecord } from '../../store/agents.ts';
import { idIn } from '../../store/id-in.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import type { Context } from '../context.ts';

export async function noSuchAgent(
  { agents }: { agents: { list(project: string): Promise<{ name: string }[]> } },
  project: string,
  name: string,
): Promise<Refusal> {
  const names = (await agents.list(project)).map((agent) => agent.name);
  return new Refusal(
    'not_found',
    withSuggestion(msg('agents.noSuchAgent', { name: quoted(name) }), name, names),
  );
}

export async function findAgent(context: Context, project: string, name: string): Promise<AgentRecord> {
  const agent = await context.agents.get(idIn(project, name));
  if (!agent) throw await noSuchAgent(context, project, name);
  return agent;
}
