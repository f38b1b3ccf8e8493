import { type Evidence, type Fact, factsOf, groupBy, type RecordedRun } from '../evidence.ts';
import { GATES } from '../runbooks.ts';

/** What the runbooks' templates call `run.id`: a branch goes by its parent's. */
const ownerOf = ({ header: { id, parent } }: Pick<Fact, 'header'>) =>
  parent?.kind === 'branch' ? parent.id : id;

const markOf = (claim: Fact<'request_claimed'>) =>
  `${ownerOf(claim)} ${claim.step} ${new Date(claim.at).toISOString()}`;

/** Every unsafe request that arrived, with the intent that it names, if the journal has it. */
function arrivals({ runs, writes, commands }: Evidence) {
  const intents = new Map<string, Fact<'request_claimed'>>();
  for (const run of runs) {
    for (const [index, fact] of ticketsOf(run).entries()) {
      if (fact.type !== 'request_claimed') continue;
      intents.set(markOf(fact), fact).set(`${run.header.id}.${index + 1}`, fact);
    }
  }
  return [
    ...writes.map(({ mark, at }) => ({ name: mark, at, intent: intents.get(mark) })),
    ...commands.map(({ comment, instance, at }) => ({
      name: `${comment} on ${instance}`,
      at,
      intent: intents.get(comment),
    })),
  ];
}

const ticketsOf = (run: RecordedRun) => factsOf([run], 'request_claimed', 'request_taken_over');

export function sentTwice(evidence: Evidence) {
  return [...groupBy(arrivals(evidence), ({ name }) => name)]
    .filter(([, same]) => same.length > 1)
    .map(([name, same]) => `${name} arrived ${same.length} times`);
}

export function sentWithoutIntent(evidence: Evidence) {
  return arrivals(evidence)
    .filter(({ intent, at }) => !intent || intent.at > at)
    .map(({ name }) => `${name} is in no journal`);
}

/** In a loop, a skip too leads to the step's next start. */
export function repeatedInDoubt(evidence: Evidence) {
  const families = groupBy(evidence.runs, ({ header }) => header.root.id);
  return arrivals(evidence).flatMap(({ name, intent }) => {
    if (!intent) return [];
    const family = families.get(intent.header.root.id)!;
    const doubt = factsOf(family, 'step_ended').findLast(
      ({ step, result, at }) => step === intent.step && result.cause === 'unknown' && at < intent.at,
    );
    const isAsked = ({ action, step, at }: Fact<'acted'>) =>
      at >= doubt!.at &&
      at <= intent.at &&
      (action === 'retry' || (action === 'skip' && step === intent.step));
    return doubt && !factsOf(family, 'acted').some(isAsked) ? [`${name} follows an unknown outcome`] : [];
  });
}

/** Only the approvals since the last request for one count, and only from people who did press Approve. */
export function pastApproval({ writes, runs, presses }: Evidence) {
  return writes.flatMap(({ mark, at: arrivedAt }) => {
    const [id, step] = mark.split(' ');
    const gate = GATES[step!];
    if (!gate) return [];
    const run = runs.filter(({ header }) => header.id === id);
    const facts = factsOf(run, 'approval_requested', 'approval_given').filter(
      ({ step, at }) => step === gate.approval && at <= arrivedAt,
    );
    const approvers = facts
      .slice(facts.findLastIndex(({ type }) => type === 'approval_requested'))
      .flatMap((fact) => (fact.type === 'approval_given' ? fact.by : []))
      .filter((person) =>
        presses.some(({ root, action, by }) => id!.startsWith(root) && action === 'approve' && by === person),
      );
    const { size } = new Set(approvers);
    return size < gate.quorum ? [`${mark} had ${size} of ${gate.quorum} approvals`] : [];
  });
}
