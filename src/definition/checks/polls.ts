import { type Message, msg } from '../../text/message.ts';
import { onlyReads } from '../effects.ts';
import { LIMITS } from '../limits.ts';
import { type Findings, ofType, type Placed, problem, type Subject, unknownStep, warning } from './rule.ts';
import { absenceOf } from './scope.ts';

export function* checkPolls(subject: Subject): Findings {
  for (const { step, path } of ofType(subject, 'http', 'aws', 'wait_until')) {
    if (step.until === undefined) continue;
    if (!onlyReads(step)) yield problem([...path, 'until'], msg('definition.untilChanges'));
    const seconds = step.interval * LIMITS.polls;
    if (seconds < step.max_wait) {
      yield warning([...path, 'max_wait'], msg('definition.pollsRunOut', { seconds, limit: LIMITS.polls }));
    }
  }
  for (const placed of ofType(subject, 'wait_until')) {
    const fault = pollFault(placed, subject);
    if (fault) yield problem([...placed.path, 'poll'], fault);
  }
}

function pollFault(placed: Placed<'wait_until'>, subject: Subject): Message | undefined {
  const name = placed.step.poll;
  const polled = subject.byName.get(name);
  if (!polled) return unknownStep(name, subject.byName.keys());
  if (subject.isDamaged([...polled.path, 'type'])) return undefined;
  if (polled.step.type !== 'http' || !onlyReads(polled.step)) return msg('definition.pollNotGet', { name });
  return absenceOf(`steps.${name}`, polled, { placed, field: 'poll' }, subject)?.message;
}
