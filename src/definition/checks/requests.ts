import { msg } from '../../text/message.ts';
import { namesHost, parseWebAddress } from '../addresses.ts';
import { isTemplated } from '../aws/templated.ts';
import { headerNameFault } from '../header-names.ts';
import type { StepOf } from '../schema/steps.ts';
import { type Findings, ofType, problem, problemIf, type Subject, under, warning } from './rule.ts';

export function* checkRequests(subject: Subject): Findings {
  for (const { step, path } of ofType(subject, 'http')) {
    yield* under([...path, 'url'], checkUrl(step));
    for (const name of Object.keys(step.headers))
      yield* problemIf([...path, 'headers', name], headerNameFault(name));
    if (step.method === 'GET' && step.body !== undefined && !subject.isDamaged([...path, 'method'])) {
      yield problem([...path, 'body'], msg('definition.bodyOnGet'));
    }
  }
  for (const { step, path } of ofType(subject, 'aws')) {
    if (step.retries > 0) yield warning([...path, 'retries'], msg('definition.awsRetries'));
  }
}

/** Of a templated url, only what is written before the first brace is known. */
function* checkUrl({ url: written, connection }: StepOf<'http'>): Findings {
  const url = written.trim();
  if (connection !== undefined) {
    if (namesHost(url)) yield problem([], msg('definition.urlNotPath'));
    return;
  }
  const isAbsolute = isTemplated(url) ? /^(https?:\/\/|(https?)?\{)/i.test(url) : parseWebAddress(url);
  if (!isAbsolute) yield problem([], msg('definition.urlNotAbsolute'));
}
