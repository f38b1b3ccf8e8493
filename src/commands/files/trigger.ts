import { own } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import type { Definitions } from '../../definition/schema/definition.ts';
import { plainName } from '../../services/names.ts';
import { parseTrigger } from '../../services/triggers/check.ts';
import type { TriggerContext } from '../../services/triggers/context.ts';
import { idIn } from '../../store/triggers.ts';
import { msg } from '../../text/message.ts';
import type { TriggerFile } from './read.ts';

export interface Surroundings {
  runbooks: Definitions;
  /** Left out, as with no server, any agent is taken to be there. */
  agents?: { name: string; webhook_url?: string }[];
}

const PROJECT = '';

/** By the server's own check, and the rules of the fields that only a file has. */
export async function triggerProblems(file: TriggerFile, surroundings: Surroundings): Promise<Problem[]> {
  const problems = fileProblems(file);
  try {
    await parseTrigger(standIn(surroundings), PROJECT, file.body, true);
    return problems;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [...problems, ...error.problems];
  }
}

function fileProblems(file: TriggerFile): Problem[] {
  const { type, secret } = file.body;
  const { name, secretVariable } = file;
  const isVariableSound =
    secretVariable === undefined || (type === 'alert' && /^[A-Za-z_]\w*$/.test(secretVariable));
  return [
    !plainName.safeParse(name).success && {
      path: ['trigger'],
      message: name ? msg('services.badName') : msg('cli.triggerNeedsName'),
    },
    secret !== undefined && { path: ['secret'], message: msg('cli.secretInFile') },
    !isVariableSound && { path: ['secret_env'], message: msg('cli.badSecretVariable') },
  ].flatMap((problem) => problem || []);
}

/** The few lookups that the check makes, answered from files where the server would ask its database. */
function standIn({ runbooks, agents }: Surroundings): TriggerContext {
  const agentNamed = (id: string): object | undefined =>
    agents ? agents.find(({ name }) => idIn(PROJECT, name) === id) : { webhook_url: id };
  const lookups: unknown = {
    clock: Date.now,
    chatServices: ['slack', 'teams', 'console'],
    runbooks: {
      get: (_project: string, slug: string) => own(runbooks, slug) && { versionId: slug },
      slugs: () => Object.keys(runbooks),
    },
    versions: { get: (slug: string) => ({ definition: own(runbooks, slug) }) },
    agents: { get: (id: string) => agentNamed(id) && { settings: agentNamed(id) }, list: () => agents ?? [] },
  };
  return lookups as TriggerContext;
}
