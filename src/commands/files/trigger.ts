import { own } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import type { Definitions } from '../../definition/schema/definition.ts';
import { plainName } from '../../services/names.ts';
import { parseTrigger, type TriggerLookups } from '../../services/triggers/check.ts';
import { idIn } from '../../store/id-in.ts';
import { msg } from '../../text/message.ts';
import type { TriggerFile } from './read.ts';

export interface Surroundings {
  runbooks: Definitions;
  /** Of other runbooks, for suggestions. */
  slugs?: readonly string[];
  /** Left out, as with no server, any agent is taken to be there. */
  agents?: { name: string; webhook_url?: string }[];
}

const PROJECT = '';

/** By the server's own check, and the rules of the fields that only a file has. */
export async function triggerProblems(file: TriggerFile, surroundings: Surroundings): Promise<Problem[]> {
  const problems = fileProblems(file);
  try {
    await parseTrigger(lookupsIn(surroundings), PROJECT, file.body, true);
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
function lookupsIn({ runbooks, slugs = [], agents }: Surroundings): TriggerLookups {
  return {
    clock: Date.now,
    chatServices: ['slack', 'teams', 'console'],
    runbooks: {
      get: async (_project, slug) => own(runbooks, slug) && { versionId: slug },
      slugs: async () => [...Object.keys(runbooks), ...slugs],
    },
    versions: { get: async (slug) => ({ definition: own(runbooks, slug) ?? { inputs: {} } }) },
    agents: {
      async get(id) {
        const settings = agents ? agents.find(({ name }) => idIn(PROJECT, name) === id) : { webhook_url: id };
        return settings && { settings };
      },
      list: async () => agents ?? [],
    },
  };
}
