import { type JsonObject, own } from '../../core/json.ts';
import type { Problem } from '../../core/refusal.ts';
import { runbookName, secret as secretSchema, trigger } from '../../definition/schema/trigger.ts';
import { approvedReach } from '../../services/runbooks/approved.ts';
import { channelWarnings } from '../../services/triggers/channels.ts';
import { textIn } from '../../services/triggers/check.ts';
import { msg } from '../../text/message.ts';
import type { Client } from '../client.ts';
import type { TriggerFile } from '../files/read.ts';
import { type Remark, remarksOn } from '../files/remarks.ts';
import { type Surroundings, triggerProblems } from '../files/trigger.ts';
import { type StoredTrigger, triggerSource, withSwitch } from '../stored-trigger.ts';
import { type Change, diffOf } from './change.ts';
import { editRefusal } from './obstacles.ts';
import type { Project } from './project.ts';

/** `project` and `runbooks` are as they will be once the runbooks are saved. */
export async function planTriggers(
  client: Client,
  project: Project,
  runbooks: Surroundings['runbooks'],
  files: readonly TriggerFile[],
): Promise<{ changes: Change[]; remarks: Remark[] }> {
  const [stored, agents] = await Promise.all([
    client.list<StoredTrigger>('triggers'),
    files.some((file) => file.body.agent) ? client.list<{ name: string }>('agents') : [],
  ]);
  const changes: Change[] = [];
  const remarks: Remark[] = [];
  for (const file of files) {
    const current = stored.find(({ name }) => name === file.name);
    const change = changeOf(file, current);
    const isSaved = change.action !== 'unchanged' || change.secret_env !== undefined;
    const problems = [
      ...(await triggerProblems(file, { runbooks, slugs: project.slugs, agents })),
      ...secretProblems(file, current),
      ...(isSaved ? rightProblems(project, file.body) : []),
    ];
    changes.push(change);
    // As with a runbook, a fault in one that stays as it is holds nothing up, unless the file itself has it.
    const isExcused = !isSaved && file.body.secret === undefined && trigger.safeParse(file.body).success;
    remarks.push(...remarksOn(file, problems, isExcused));
    const setUp = { chatServices: client.server.chat_services };
    remarks.push(...remarksOn(file, channelWarnings(setUp, '', textIn(file.body.channel)), true));
    if (file.secretVariable && !secretOf(file) && current?.type === 'alert') {
      const message = msg('cli.secretKept', { variable: file.secretVariable });
      remarks.push(...remarksOn(file, [{ path: ['secret_env'], message }], true));
    }
  }
  return { changes, remarks };
}

function secretOf({ secretVariable }: TriggerFile): string | undefined {
  return (secretVariable && own(process.env, secretVariable)?.trim()) || undefined;
}

function secretProblems(file: TriggerFile, current: StoredTrigger | undefined): Problem[] {
  const secret = secretOf(file);
  const isMissing = file.body.type === 'alert' && !secret && current?.type !== 'alert';
  const isSound = !isMissing && secretSchema.safeParse(secret).success;
  return isSound ? [] : [{ path: ['secret_env'], message: msg('cli.needsSecret') }];
}

function rightProblems(project: Project, { runbook }: JsonObject): Problem[] {
  const slug = runbookName.safeParse(runbook).data ?? '';
  const connection = project.role !== 'admin' && approvedReach(project.runbooks, slug, project.connections);
  const message = editRefusal(project) ?? (connection && msg('triggers.adminOnly', { slug, connection }));
  return message ? [{ path: [], message }] : [];
}

function changeOf(file: TriggerFile, current: StoredTrigger | undefined): Change {
  const { name } = file;
  const body = withSwitch(file.body, current);
  const [before, after] = [current ? triggerSource(name, current) : '', triggerSource(name, body)];
  const isSame = before === after;
  const secret = secretOf(file);
  return {
    kind: 'trigger',
    name,
    file: file.file,
    action: !current ? 'create' : isSame ? 'unchanged' : 'update',
    status: body.enabled === false && file.body.enabled === undefined ? 'disabled' : undefined,
    secret_env: secret && file.secretVariable,
    diff: isSame ? '' : diffOf(name, file.file, before, after),
    async make(client) {
      // A secret can't be read back, so it is sent each time. The server changes nothing if it is the same.
      if (!isSame || secret)
        await client.call(['triggers', name], { method: 'PUT', body: { ...body, secret } });
    },
  };
}
