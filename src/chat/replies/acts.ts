import type { RunFamily } from '../../engine/family.ts';
import type { ActionName } from '../../engine/step-state.ts';
import { COMMENT_LENGTH } from '../../services/runs/act.ts';
import { msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Button, Field } from '../../views/card.ts';
import { encodePress, type PressOf } from '../../views/press.ts';
import { titleOf } from '../../views/run/identity.ts';
import { childName } from '../../views/run/steps.ts';
import { bold, footnote, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { keep, recall } from '../notes.ts';
import { runWithId, type Target, type Visit } from '../visit.ts';
import type { Command } from '../words/parse.ts';
import { folded, mistake } from '../words/typed.ts';
import { askIfInDoubt } from './doubt.ts';
import { NO_REPLY, notice, replacing, titled } from './notice.ts';
import { needOf } from './run-entries.ts';

export async function actInWords(
  visit: Visit,
  target: Target,
  command: Command & { word: 'act' },
): Promise<Reply> {
  const { action } = command;
  const comment = command.run ? command.comment : await commentInThread(visit, target, command.comment);
  const typed = { action, comment: comment ?? '', isImplied: !command.run };
  const asked = (comment || action === 'skip') && (await askIfInDoubt(visit, target, typed));
  if (asked) return asked;
  return doneInWords(
    visit,
    await visit.services.runs.act(target.caller, target.run, { action, comment }),
    action,
  );
}

export async function actByButton(visit: Visit, press: PressOf<'act'>): Promise<Reply> {
  const { action, step, attempt, abandon, note } = press;
  const { caller, run } = await runWithId(visit, press.run);
  const comment = note === undefined ? undefined : await recall<string>(visit, 'comment', note);
  const family = await visit.services.runs.act(caller, run, { action, step, attempt, abandon, comment });
  return press.private ? replacing(done(visit, family, abandon ? 'abandon' : action)) : NO_REPLY;
}

export async function confirmCancel(
  visit: Visit,
  target: Target,
  comment: string | undefined,
): Promise<Reply> {
  const { services, view } = visit;
  const family = await services.preflight.act(target.caller, target.run, { action: 'cancel', comment });
  const { header, ending } = family.run;
  const abandon = ending?.status === 'cancelled';
  const kind = abandon ? 'abandon' : 'cancel';
  const note = comment && (await keep(visit, 'comment', comment));
  const press = encodePress({ do: 'act', action: 'cancel', run: header.id, abandon, note, private: true });
  const buttons: Button[] = [
    { label: say(view, `views.button_${kind}`), style: 'danger', press },
    { label: say(view, 'views.confirmNo'), press: encodePress({ do: 'dismiss' }) },
  ];
  const text = paragraph(
    bold(titleOf(family, view)),
    header.thread.id !== header.id && childName(family, view),
    say(view, `views.confirmText_${kind}`),
    comment && say(view, 'views.comment', { comment }),
  );
  const title = say(view, `views.confirmTitle_${kind}`, { number: header.number });
  return titled(title, [text, { type: 'buttons', buttons }], 'attention');
}

export async function rejectionForm(
  visit: Visit,
  { run, step, attempt }: PressOf<'explain'>,
  mistyped?: Pick<Field, 'value' | 'error'>,
): Promise<Reply> {
  const { services, view } = visit;
  const { caller } = await runWithId(visit, run);
  const family = await services.preflight.act(caller, run, { action: 'reject', step, attempt });
  const [question] = needOf(family, view);
  const label = say(view, 'views.button_reject');
  const comment = { name: 'comment', label: say(view, 'chat.commentLabel'), required: false, ...mistyped };
  const form = {
    title: label,
    blocks: [paragraph(bold(titleOf(family, view)), question), footnote(say(view, 'chat.rejectEffect'))],
    fields: [{ type: 'long_text' as const, ...comment }],
    submit: { label, press: encodePress({ do: 'explained', run, step, attempt }) },
  };
  return { kind: 'form', form };
}

export async function rejectWithComment(
  visit: Visit,
  press: PressOf<'explained'>,
  values: Readonly<Record<string, string>>,
): Promise<Reply> {
  const comment = values.comment?.trim() || undefined;
  if (comment && comment.length > COMMENT_LENGTH) {
    const problem = msg('services.commentTooLong', { size: comment.length, limit: COMMENT_LENGTH });
    return rejectionForm(visit, press, { value: comment, error: translate(problem, visit.view.locale) });
  }
  const { caller, run } = await runWithId(visit, press.run);
  const request = { action: 'reject', step: press.step, attempt: press.attempt, comment } as const;
  return done(visit, await visit.services.runs.act(caller, run, request), 'reject');
}

export function done({ view }: Visit, { run }: RunFamily, action: ActionName | 'abandon'): Reply {
  const now = msg(`engine.is_${run.status}`, { number: run.header.number });
  return notice(view, msg(`chat.done_${action}`, { now }), 'good');
}

/** In the run's own thread, the thread itself shows what was done. */
export function doneInWords(visit: Visit, family: RunFamily, action: ActionName): Reply {
  return family.run.header.thread.id === visit.threadRun ? NO_REPLY : done(visit, family, action);
}

/** A number and nothing else is no comment: it names this run, or another one without its `#`. */
async function commentInThread(
  { services }: Visit,
  { caller, run }: Target,
  comment: string | undefined,
): Promise<string | undefined> {
  const typed = folded(comment ?? '');
  if (!/^\d{1,15}$/.test(typed)) return comment;
  const { number } = (await services.runs.get(caller, run)).run.header;
  if (Number(typed) === number) return undefined;
  throw mistake(msg('chat.otherRunNeedsHash', { number, typed }));
}
