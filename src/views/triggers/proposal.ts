import type { Proposal, Start } from '../../core/proposal.ts';
import { shorten } from '../../text/shorten.ts';
import type { Block, Button, Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { encodePress } from '../press.ts';
import { code, footnote, nameOf, paragraph, phrase, say } from '../run/words.ts';

const TONES = { open: 'attention', accepted: 'good', dismissed: 'neutral', expired: 'neutral' } as const;

/** What would run and why; then the buttons, or what became of it. */
export function proposalCard(view: ViewContext, proposal: Proposal): Card {
  const { project, from, runbook, inputs, reason, incident, decision, tested } = proposal;
  const summary = say(view, `agents.title_${from.kind}`, {
    name: from.name,
    runbook: shorten(runbook.name, 80),
  });
  // As JSON, so that a line break in a value can't pass for another input.
  const values = Object.entries(inputs).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const blocks: (Block | false)[] = [
    { type: 'title', text: summary },
    reason
      ? paragraph(say(view, 'agents.reason', { reason }))
      : decision.status === 'open' && paragraph(say(view, 'agents.offered')),
    values.length > 0 && { type: 'code', text: values.join('\n') },
    footnote([code(runbook.slug), ...(incident ? [` · ${incident}`] : [])]),
    tested !== undefined && startLine(view, project, 'agents.startedTest', tested),
    ...ending(view, proposal),
  ];
  return { summary, tone: TONES[decision.status], blocks: blocks.filter((block) => block !== false) };
}

function startLine(
  view: ViewContext,
  project: string,
  key: 'agents.startedLive' | 'agents.startedTest',
  { run, by }: Start,
): Block {
  const link = { text: `#${run.number}`, url: view.urlOf({ project, id: run.id }) };
  return paragraph(phrase(view, key, { by: nameOf(view, by), run: link }));
}

function ending(view: ViewContext, { id, project, decision, tested, openUntil }: Proposal): Block[] {
  if (decision.status === 'accepted') return [startLine(view, project, 'agents.startedLive', decision)];
  if (decision.status === 'dismissed')
    return [paragraph(phrase(view, 'agents.dismissedBy', { by: nameOf(view, decision.by) }))];
  if (decision.status === 'expired') return [paragraph(say(view, 'agents.expired'))];
  const press = (answer: 'live' | 'test' | 'dismiss'): string => encodePress({ do: 'proposal', id, answer });
  const buttons: Button[] = [
    { label: say(view, 'chat.runLive'), style: 'danger', press: press('live') },
    ...(tested ? [] : [{ label: say(view, 'chat.testRun'), press: press('test') }]),
    { label: say(view, 'agents.dismiss'), press: press('dismiss') },
  ];
  return [
    { type: 'buttons', buttons },
    footnote(phrase(view, 'agents.openUntil', { time: { time: openUntil } })),
  ];
}
