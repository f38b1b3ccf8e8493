import { msg } from '../text/message.ts';
import type { Press } from '../views/press.ts';
import type { Reply } from './contract.ts';
import { once } from './notes.ts';
import { help, login, whoami } from './replies/account.ts';
import { actByButton, actInWords, confirmCancel, rejectionForm, rejectWithComment } from './replies/acts.ts';
import { answerByForm, answerForm, answerInWords } from './replies/answers.ts';
import { logs } from './replies/logs.ts';
import { notice, replacing } from './replies/notice.ts';
import { answerProposal } from './replies/proposals.ts';
import { listRunbooks, picker, showRunbook } from './replies/runbooks.ts';
import { history, offerRuns, runStatus, unfinishedRuns } from './replies/runs.ts';
import { changeInputs, reviewForm, startDraft, startInWords } from './replies/start.ts';
import { timeline } from './replies/timeline.ts';
import { runMeant, runWithId, type Visit } from './visit.ts';
import type { Command } from './words/parse.ts';
import { mistake } from './words/typed.ts';

type AboutRun = Command & { word: 'act' | 'answer' | 'status' | 'logs' | 'timeline' };

export function answerCommand(visit: Visit, command: Command): Promise<Reply> {
  switch (command.word) {
    case 'mistake':
      throw mistake(command.reason);
    case 'run':
      return command.runbook === undefined
        ? picker(visit)
        : startInWords(visit, command.runbook, command.assignments, command.mode);
    case 'list':
      return listRunbooks(visit, command.query);
    case 'show':
      return showRunbook(visit, command.runbook);
    case 'history':
      return history(visit, command.runbook);
    case 'login':
      return login(visit);
    case 'whoami':
      return whoami(visit);
    case 'help':
      return help(visit);
    default:
      return answerAboutRun(visit, command);
  }
}

async function answerAboutRun(visit: Visit, command: AboutRun): Promise<Reply> {
  const target = await runMeant(visit, command.run);
  switch (command.word) {
    case 'status':
      return target ? runStatus(visit, target) : unfinishedRuns(visit);
    case 'logs':
      return target ? logs(visit, target, command.step) : offerRuns(visit, 'logs');
    case 'timeline':
      return timeline(visit, target);
    case 'answer':
      return target
        ? once(visit, () => answerInWords(visit, target, command.assignments))
        : offerRuns(visit, 'answer');
    case 'act':
      if (!target) return offerRuns(visit, command.action, command.comment);
      return command.action === 'cancel'
        ? confirmCancel(visit, target, command.comment)
        : once(visit, () => actInWords(visit, target, command));
  }
}

export async function answerPress(
  visit: Visit,
  press: Press,
  values: Readonly<Record<string, string>>,
): Promise<Reply> {
  switch (press.do) {
    case 'pick':
      if (!values.choice) throw mistake(msg('chat.pickFirst'));
      return replacing(await startInWords(visit, values.choice, []));
    case 'prepare':
      return startInWords(visit, `${press.project}/${press.runbook}`, []);
    case 'review':
      return replacing(await reviewForm(visit, press, values));
    case 'change_inputs':
      return changeInputs(visit, press);
    case 'start':
      return replacing(await startDraft(visit, press));
    case 'dismiss':
      return replacing(notice(visit.view, msg('chat.dismissed')));
    case 'proposal':
      return answerProposal(visit, press);
    case 'act':
      return actByButton(visit, press);
    case 'explain':
      return rejectionForm(visit, press);
    case 'explained':
      return replacing(await rejectWithComment(visit, press, values));
    case 'fill_in':
      return answerForm(visit, press);
    case 'filled_in':
      return replacing(await answerByForm(visit, press, values));
    case 'status':
      return runStatus(visit, await runWithId(visit, press.run));
    case 'logs':
      return logs(visit, await runWithId(visit, press.run), press.step);
  }
}

/** After a fault in one of these, the person must look before they try again. */
export function mayChangeRuns(request: Command | Press): boolean {
  if ('do' in request) return ['start', 'proposal', 'act', 'explained', 'filled_in'].includes(request.do);
  return request.word === 'run' ? request.mode !== undefined : ['act', 'answer'].includes(request.word);
}
