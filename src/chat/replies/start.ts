import type { Channel } from '../../core/address.ts';
import { Refusal } from '../../core/refusal.ts';
import type { RunHeader, RunMode } from '../../engine/header.ts';
import type { Caller } from '../../services/context.ts';
import type { Runbook } from '../../services/runbooks/index.ts';
import { type Message, msg } from '../../text/message.ts';
import { encodePress, type PressOf } from '../../views/press.ts';
import { paragraph, say } from '../../views/run/words.ts';
import type { Reply, Speaker } from '../contract.ts';
import { faultsOf, type Given, givenInForm, givenInWords } from '../inputs.ts';
import { eventKey, keep, recall } from '../notes.ts';
import { qualified, type Visit } from '../visit.ts';
import type { Assignment } from '../words/arguments.ts';
import { confirmation } from './confirmation.ts';
import { fieldsOf } from './fields.ts';
import { NO_REPLY, notice } from './notice.ts';
import { withRunbook } from './runbooks.ts';

/** What a confirmation shows, and so what its buttons start. */
interface Draft {
  project: string;
  slug: string;
  versionId: string;
  given: Given;
  /** It outlives a change of the runbook, so that the old confirmation and the new one start one run. */
  key: string;
}

export function startInWords(
  visit: Visit,
  name: string,
  assignments: Assignment[],
  mode?: RunMode,
): Promise<Reply> {
  const { services, speaker } = visit;
  return withRunbook(visit, name, async (caller, slug) => {
    const runbook = await services.preflight.runbook(caller, slug);
    const given = givenInWords(runbook.definition.inputs, assignments);
    const faults = faultsOf(runbook.definition.inputs, given);
    // What has not been asked for yet is no mistake.
    const mistakes = new Map([...faults].filter(([input]) => Object.hasOwn(given, input)));
    if (faults.size > 0) return inputForm(visit, runbook, given, mistakes);
    if (!mode) return confirm(visit, runbook, given);
    const channel = channelFor(speaker, runbook.project);
    const request = { mode, inputs: given, channel, idempotencyKey: eventKey(speaker) };
    const { run } = await services.runs.start(caller, runbook.slug, request);
    return channel.id === speaker.channel.id
      ? NO_REPLY
      : notice(visit.view, started(visit, run.header), 'good');
  });
}

export async function reviewForm(
  visit: Visit,
  { project, runbook: slug }: PressOf<'review'>,
  values: Readonly<Record<string, string>>,
): Promise<Reply> {
  const runbook = await visit.services.preflight.runbook(callerIn(visit, project), slug);
  return review(visit, runbook, values);
}

export async function changeInputs(visit: Visit, press: PressOf<'change_inputs'>): Promise<Reply> {
  const { project, slug, given } = await recall<Draft>(visit, 'draft', press.draft);
  const runbook = await visit.services.preflight.runbook(callerIn(visit, project), slug);
  return inputForm(visit, runbook, given, new Map());
}

export async function startDraft(visit: Visit, { draft: id, mode }: PressOf<'start'>): Promise<Reply> {
  const { services, speaker, view } = visit;
  const draft = await recall<Draft>(visit, 'draft', id);
  const caller = callerIn(visit, draft.project);
  const channel = channelFor(speaker, draft.project);
  const request = { mode, inputs: draft.given, channel, idempotencyKey: draft.key };
  try {
    const { run, isNew } = await services.preflight.start(caller, draft, request);
    return notice(view, isNew ? started(visit, run.header) : alreadyStarted(run.header.number), 'good');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { key, params } = error.reason;
    if (key === 'services.keyReused') return notice(view, alreadyStarted(Number(params?.number)));
    // Inputs that passed when they were shown can only have been made wrong by an edit.
    if (key !== 'chat.changed' && error.kind !== 'invalid') throw error;
    const runbook = await services.preflight.runbook(caller, draft.slug);
    if (runbook.versionId === draft.versionId) throw error;
    return review(visit, runbook, draft.given, draft);
  }
}

async function review(
  visit: Visit,
  runbook: Runbook,
  values: Readonly<Record<string, string>>,
  outdated?: Draft,
): Promise<Reply> {
  const given = givenInForm(runbook.definition.inputs, values);
  const faults = faultsOf(runbook.definition.inputs, given);
  if (faults.size === 0) return confirm(visit, runbook, given, outdated);
  return inputForm(visit, runbook, given, faults, outdated);
}

async function confirm(visit: Visit, runbook: Runbook, given: Given, outdated?: Draft): Promise<Reply> {
  const { project, slug, versionId } = runbook;
  const draft: Draft = { project, slug, versionId, given, key: outdated?.key ?? eventKey(visit.speaker) };
  const id = await keep(visit, 'draft', draft);
  return confirmation(visit, runbook, given, id, outdated && changed(visit, outdated));
}

function inputForm(
  visit: Visit,
  { project, slug, name, definition }: Runbook,
  given: Given,
  faults: ReadonlyMap<string, Message>,
  outdated?: Draft,
): Reply {
  const { view } = visit;
  const form = {
    title: name,
    blocks: [paragraph(outdated ? changed(visit, outdated) : say(view, 'chat.formLead', { slug }))],
    fields: fieldsOf(view, definition.inputs, given, faults),
    submit: { label: say(view, 'chat.review'), press: encodePress({ do: 'review', project, runbook: slug }) },
  };
  return { kind: 'form', form };
}

/** Where the card goes. A console is one project's, and its members must not see another's run. */
function channelFor({ channel }: Speaker, project: string): Channel {
  return channel.service === 'console' ? { service: 'console', id: project } : channel;
}

function callerIn({ caller }: Visit, project: string): Caller {
  return { ...caller, project };
}

function changed({ view }: Visit, { slug }: Draft): string {
  return say(view, 'chat.changed', { slug });
}

function started(visit: Visit, { project, mode, number, runbook }: RunHeader): Message {
  return msg(`chat.started_${mode}`, { number, runbook: qualified(visit, project, runbook) });
}

function alreadyStarted(number: number): Message {
  return msg('chat.alreadyStarted', { number });
}
