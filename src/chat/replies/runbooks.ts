import { Refusal } from '../../core/refusal.ts';
import type { Input } from '../../definition/schema/input.ts';
import { locateRunbook } from '../../services/callers.ts';
import type { Caller } from '../../services/context.ts';
import type { RunbookSummary } from '../../services/runbooks/index.ts';
import { msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { type Block, type Button, CARD_LIMITS, type Option } from '../../views/card.ts';
import { encodePress } from '../../views/press.ts';
import { bold, code, footnote, joined, type Line, oneLine, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { qualified, type Visit } from '../visit.ts';
import { asTyped, echo, folded, splitWord, strayWord } from '../words/typed.ts';
import { hintsOf } from './fields.ts';
import { knowledgeBlocks } from './knowledge.ts';
import { notice, titled } from './notice.ts';
import { outlineOf } from './outline.ts';

const MOST_LISTED = 25;
const MOST_STEPS = 30;
const NAME_LENGTH = 400;

/** Does something with the runbook that a person named: by `slug`, `project/slug`, or its name in words. */
export async function withRunbook(
  { services, caller: speaker }: Visit,
  typed: string,
  use: (caller: Caller, slug: string) => Promise<Reply>,
): Promise<Reply> {
  const { caller, slug: name } = locateRunbook(speaker, folded(shorten(typed, NAME_LENGTH)));
  try {
    return await use(caller, name.replace(/\s+/g, '-'));
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind !== 'not_found') throw error;
    const runbooks = await services.runbooks.list(caller);
    const [match, rival] = runbooks.filter((runbook) => folded(runbook.name) === name);
    if (match && !rival) return use(caller, match.slug);
    const [first, rest] = splitWord(name);
    throw rest !== '' && runbooks.some(({ slug }) => slug === first) ? strayWord(rest) : error;
  }
}

export async function runnableOptions(visit: Visit, query: string): Promise<Option[]> {
  const runbooks = await find(visit, query, true);
  return runbooks.slice(0, CARD_LIMITS.options).map(({ project, slug, name }) => {
    const value = qualified(visit, project, slug);
    return { label: `${oneLine(name, 100)} · ${value}`, value };
  });
}

export async function picker(visit: Visit): Promise<Reply> {
  const { services, caller, view } = visit;
  const options = await runnableOptions(visit, '');
  if (options.length > 0) return titled(say(view, 'chat.pickTitle'), [pickerBlock(visit, options)]);
  const { rights } = await services.callers.whoami(caller);
  return notice(view, msg(rights.includes('run') ? 'chat.nothingToRun' : 'chat.onlyViewing'));
}

export function pickerBlock({ view }: Visit, options: Option[]): Block {
  const placeholder = say(view, 'chat.pickPlaceholder');
  return { type: 'picker', placeholder, options, press: encodePress({ do: 'pick' }) };
}

export async function listRunbooks(visit: Visit, query: string): Promise<Reply> {
  const { view } = visit;
  const runbooks = await find(visit, query, false);
  if (runbooks.length === 0)
    return notice(view, query ? msg('chat.noMatch', { query: echo(query) }) : msg('chat.noRunbooks'));
  const count = runbooks.length - MOST_LISTED;
  return titled(say(view, 'chat.runbooksTitle'), [
    ...runbooks
      .slice(0, MOST_LISTED)
      .map((runbook) =>
        paragraph(
          joined([bold(oneLine(runbook.name, 80)), ...labelsOf(visit, runbook)]),
          runbook.description && oneLine(runbook.description, 120),
        ),
      ),
    footnote(count > 0 && say(view, 'chat.moreRunbooks', { count })),
  ]);
}

export function showRunbook(visit: Visit, name: string): Promise<Reply> {
  const { services, view } = visit;
  return withRunbook(visit, name, async (caller, slug) => {
    const runbook = await services.runbooks.get(caller, slug);
    const { description, inputs, steps, knowledge, tags } = runbook.definition;
    const inputLines = Object.entries(inputs).map(([key, input]) => inputLine(visit, key, input));
    const press = encodePress({ do: 'prepare', project: runbook.project, runbook: runbook.slug });
    const buttons: Button[] = runbook.mayRun ? [{ label: say(view, 'chat.prepare'), press }] : [];
    return titled(runbook.name, [
      footnote(joined([...labelsOf(visit, runbook), tags.map((tag) => `#${tag}`).join(' ')])),
      paragraph(description),
      paragraph(inputLines.length > 0 && bold(say(view, 'chat.inputsTitle')), ...inputLines),
      paragraph(steps.length > 0 && bold(say(view, 'chat.stepsTitle'))),
      outlineOf(view, runbook.definition, MOST_STEPS),
      ...knowledgeBlocks(view, knowledge),
      { type: 'buttons', buttons },
    ]);
  });
}

/** `payments/ db` looks in another project. Any other slash is part of what is looked for. */
async function find(visit: Visit, query: string, runnable: boolean): Promise<RunbookSummary[]> {
  const { services, caller } = visit;
  const text = folded(asTyped(shorten(query, NAME_LENGTH)));
  const located = locateRunbook(caller, text);
  const projects = text.includes('/') ? await services.projects.list(caller) : [];
  return projects.some(({ name }) => name === located.caller.project)
    ? services.runbooks.list(located.caller, { text: located.slug, runnable })
    : services.runbooks.list(caller, { text, runnable });
}

function labelsOf(visit: Visit, { project, slug, status }: RunbookSummary): Line {
  const name = code(qualified(visit, project, slug));
  return status === 'active' ? [name] : [name, say(visit.view, `chat.is_${status}`)];
}

function inputLine({ view }: Visit, name: string, input: Input): Line {
  return joined([
    code(name),
    input.type,
    input.default === undefined && say(view, 'chat.required'),
    input.type !== 'list' && input.choices && oneLine(input.choices.map(String), 200),
    ...hintsOf(view, input),
  ]);
}
