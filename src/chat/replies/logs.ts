import { asText, isJsonObject, type JsonObject } from '../../core/json.ts';
import { placesByName } from '../../definition/tree.ts';
import type { PinnedRun } from '../../engine/plan.ts';
import type { LogLine } from '../../services/runs/index.ts';
import { msg } from '../../text/message.ts';
import { keepEnd, shorten } from '../../text/shorten.ts';
import { translate } from '../../text/translate.ts';
import type { ViewContext } from '../../views/context.ts';
import { footnote, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import type { Target, Visit } from '../visit.ts';
import { echo, folded } from '../words/typed.ts';
import { notice, titled } from './notice.ts';

export const LONGEST_LOG = 500_000;
const LONGEST_IN_CARD = 2500;

export async function logs(
  { services, view }: Visit,
  { caller, run }: Target,
  typed?: string,
): Promise<Reply> {
  const family = await services.runs.get(caller, run);
  const { id, number } = family.run.header;
  const step = typed && stepNamed(family, typed);
  let text = '';
  for await (const line of await services.runs.logs(caller, id, step)) {
    text += `${written(view, line, id)}\n`;
    // Cut only now and then, so that a long log isn't copied once a line.
    if (text.length > 2 * LONGEST_LOG) text = text.slice(-LONGEST_LOG - 1);
  }
  if (text === '') return notice(view, msg('chat.noLogs'));

  const title = [say(view, 'chat.logsTitle', { number }), step].filter(Boolean).join(' · ');
  if (text.length <= LONGEST_IN_CARD) return titled(title, [{ type: 'code', text: text.trimEnd() }]);
  const { card } = titled(title, [
    { type: 'code', text: keepEnd(text.trimEnd(), LONGEST_IN_CARD / 2) },
    footnote(text.length > LONGEST_LOG && say(view, 'chat.logsCut', { limit: LONGEST_LOG })),
  ]);
  const name = `${['run', number, step].filter(Boolean).join('-')}.txt`;
  return { kind: 'file', card, name, text: keepEnd(text, LONGEST_LOG) };
}

function stepNamed({ definitions }: PinnedRun, typed: string): string {
  const names = Object.values(definitions).flatMap((definition) => [...placesByName(definition).keys()]);
  if (names.includes(typed)) return typed;
  return names.find((name) => folded(name) === folded(typed)) ?? echo(typed);
}

/** Fields keep the names that the API and expressions know them by. */
function written(view: ViewContext, line: LogLine, ownRun: string): string {
  const { run, at, step, round, attempt = 1, event, by, preview, message, output, error, aftermath } = line;
  const heading = [
    new Date(at).toISOString().replace(/\.\d+/, ''),
    run.id !== ownRun && say(view, 'views.child', { name: run.runbook, number: run.number }),
    step,
    round !== undefined && say(view, 'chat.logRound', { round: round + 1 }),
    // In a loop the attempt rises with each round too, and would read as a retry.
    round === undefined && attempt > 1 && say(view, 'views.attempt', { attempt }),
    say(view, `timeline.event_${event}`),
    by,
  ];
  return [
    heading.filter(Boolean).join(' · '),
    preview?.target,
    preview?.detail && shorten(preview.detail, LONGEST_IN_CARD),
    message,
    ...outputLines(output ?? {}),
    error && translate(error, view.locale),
    aftermath && say(view, `views.${aftermath}`, { step: step ?? '' }),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Text is written as it was printed, a fleet's too, and anything else as JSON. */
function outputLines(output: JsonObject): string[] {
  return Object.entries(output).flatMap(([name, value]) => {
    if (value === '' || (name === 'truncated' && !value)) return [];
    if (name === 'results' && Array.isArray(value) && value.every(isJsonObject))
      return value.flatMap(({ instance, ...rest }, index) => [
        `[${asText(instance ?? index)}]`,
        ...outputLines(rest),
      ]);
    const text = asText(value).trimEnd();
    return [`${name}:${text.includes('\n') ? '\n' : ' '}${text}`];
  });
}
