import { msg } from '../../text/message.ts';
import { paragraph, say } from '../../views/run/words.ts';
import { timelineMarkdown } from '../../views/timeline/index.ts';
import type { Reply } from '../contract.ts';
import type { Target, Visit } from '../visit.ts';
import { notice, titled } from './notice.ts';

export async function timeline({ services, view }: Visit, target: Target | undefined): Promise<Reply> {
  if (!target) return notice(view, msg('timeline.whichRun'));
  const story = await services.runs.timeline(target.caller, target.run);
  const { number } = story.run.header;
  const { card } = titled(say(view, 'timeline.title', { number }), [paragraph(say(view, 'timeline.lead'))]);
  return { kind: 'file', card, name: `run-${number}-timeline.md`, text: timelineMarkdown(story, view) };
}
