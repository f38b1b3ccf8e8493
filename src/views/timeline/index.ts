import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import { isFinal } from '../../engine/run-state.ts';
import type { ViewContext } from '../context.ts';
import { toleratedFleets } from '../run/warnings.ts';
import { plainNameOf, say } from '../run/words.ts';
import { bullet, literal } from './markdown.ts';
import { type Moment, momentLine } from './moment.ts';

export interface RunStory extends PinnedRun {
  lines: readonly Moment[];
  omitted: number;
}

/** Room for every instance of the largest fleet. */
const LONGEST_FLEET = 2500;

/** A run for its post-mortem: who did what, when, and with what result. */
export function timelineMarkdown(story: RunStory, context: ViewContext): string {
  const { header } = story.run;
  const days = new Map<string, string[]>();
  for (const moment of story.lines) {
    const day = new Date(moment.at).toISOString().slice(0, 10);
    const lines = days.get(day) ?? [];
    lines.push(momentLine(moment, header.id, context));
    days.set(day, lines);
  }
  const name = literal(definitionOf(story).name);
  const blocks = [
    `# ${say(context, 'timeline.title', { number: header.number })} · ${name}`,
    summaryOf(story, context).join('\n'),
    ...(story.omitted > 0 ? [say(context, 'timeline.omitted', { count: story.omitted })] : []),
    ...[...days].flatMap(([day, lines]) => [`## ${day} (UTC)`, lines.join('\n')]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function summaryOf(pinned: PinnedRun, context: ViewContext): string[] {
  const { header, status, updatedAt, failedCleanup } = pinned.run;
  const timeOf = (at: number): string => `${new Date(at).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  // The name goes in as Markdown, so that only it is set as code.
  const starter = plainNameOf(context, { ...header.startedBy, id: literal(header.startedBy.id) });
  const by = header.surface === 'trigger' ? starter : `${starter} (${header.surface})`;
  const start = { time: timeOf(header.startedAt), by };
  const end = { time: timeOf(updatedAt), seconds: (updatedAt - header.startedAt) / 1000 };
  return [
    bullet(
      `**${say(context, `views.status_${status}`)}**`,
      say(context, `views.mode_${header.mode}`),
      literal(header.runbook),
    ),
    bullet(say(context, 'timeline.startedBy', start)),
    bullet(say(context, isFinal(status) ? 'timeline.ended' : 'timeline.notEnded', end)),
    ...toleratedFleets(pinned).map(({ step, instances }) =>
      bullet(
        say(context, 'views.tolerated', {
          step: literal(step),
          count: instances.length,
          instances: literal(instances, LONGEST_FLEET),
        }),
      ),
    ),
    ...failedCleanup.map(({ step, items }) =>
      bullet(
        say(context, 'timeline.cleanupFailed', { step: literal(step) }),
        ...items.map((item) => literal(item)),
      ),
    ),
    ...Object.entries(header.inputs).map(([name, value]) =>
      bullet(`${say(context, 'timeline.input')} ${literal(name)}: ${literal(value)}`),
    ),
    bullet(`<${context.urlOf(header)}>`),
  ];
}
