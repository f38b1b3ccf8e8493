import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../core/refusal.ts';
import type { RunbookStatus } from '../../core/runbook-list.ts';
import { joined } from '../../definition/listed.ts';
import type { Reach } from '../../definition/reach.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { msg } from '../../text/message.ts';
import type { Edit } from '../audited.ts';
import type { Caller, Context } from '../context.ts';
import { forbidden } from '../rights.ts';
import { approvedReach } from './approved.ts';
import { checkVersion } from './checking.ts';
import { missingFrom, type Neighbourhood, partOf, reachIn, versionsIn } from './graph.ts';
import { assertUnprotected } from './save.ts';
import { openingOf, workerAccess } from './workers.ts';

/** An edit of a runbook that exists. */
export interface RunbookEdit extends Edit {
  context: Context;
  caller: Caller;
  runbook: RunbookRecord;
  around: Neighbourhood;
}

export async function changeStatus(edit: RunbookEdit, status: RunbookStatus): Promise<void> {
  const { _id, slug, status: before, version } = edit.runbook;
  if (status === before) return;
  if (before === 'active' && status === 'draft')
    throw new Refusal('conflict', msg('services.disableFirst', { slug }));
  if (before === 'draft' && status === 'disabled')
    throw new Refusal('conflict', msg('services.draftNotDisabled', { slug }));
  if (status === 'active') await assertReady(edit);
  await edit.commit({ status, before, version }, () => edit.context.runbooks.update(_id, { status }));
}

export async function changeWorkers(edit: RunbookEdit, allowed: boolean): Promise<void> {
  const { context, runbook } = edit;
  const opened = allowed ? await openingFor(edit) : null;
  if (isDeepStrictEqual(opened, runbook.opened)) return;
  await edit.commit({ allowed }, () => context.runbooks.update(runbook._id, { opened }));
}

export async function removeRunbook(edit: RunbookEdit): Promise<void> {
  const { context, caller, runbook, around } = edit;
  const { _id, slug, status, version } = runbook;
  await assertUnprotected(context, caller, edit, runbook);
  if (status === 'active') throw new Refusal('conflict', msg('services.disableFirst', { slug }));
  const callers = around.callers.filter((other) => other.status === 'active');
  if (callers.length > 0) {
    throw new Refusal(
      'conflict',
      msg('services.stillCalled', { slug, runbooks: joined(callers.map((other) => other.slug)) }),
    );
  }
  await edit.commit({ version }, () => context.runbooks.remove(_id, context.clock()));
}

async function openingFor(edit: RunbookEdit): Promise<Reach> {
  const { slug } = edit.runbook;
  const { graph, connections } = edit.around;
  await admitToReach(edit);
  const reach = reachIn(graph, slug);
  if (workerAccess(null, reach, connections) === 'unrestricted')
    throw new Refusal('conflict', msg('services.nothingToOpen', { slug }));
  return openingOf(reach, connections);
}

/** Its connections and callees may have changed since it was saved, so it is checked again. */
async function assertReady(edit: RunbookEdit): Promise<void> {
  const {
    context,
    runbook: { slug, versionId },
    around: { graph, connections },
  } = edit;
  await admitToReach(edit);
  const version = await context.versions.get(versionId);
  if (version.definition.steps.length === 0) throw new Refusal('conflict', msg('services.needsSteps'));
  const runbooks = await context.versions.definitionsOf(versionsIn(partOf(graph, [slug])));
  await checkVersion(context, slug, version, { connections, runbooks });

  const missing = missingFrom(graph, slug, connections);
  if (missing.length > 0)
    throw new Refusal('conflict', msg('services.reachesMissing', { slug, names: joined(missing) }));
}

/** Only an admin may activate or open a runbook that reaches an approved connection. */
async function admitToReach({
  context,
  caller,
  role,
  runbook: { slug },
  around,
}: RunbookEdit): Promise<void> {
  const connection = approvedReach(around.graph, slug, around.connections);
  if (connection && role !== 'admin')
    throw await forbidden(context, caller, msg('services.approvedReach', { slug, connection }));
}
