import { msg } from '../../text/message.ts';
import { isTemplated } from '../aws/templated.ts';
import { headerNameFault } from '../header-names.ts';
import type { StepOf } from '../schema/steps.ts';
import { type Findings, ofType, problem, type Subject, under, warning } from './rule.ts';

export function* checkRequests(subject: Subject): Findings {
  for (const { step, path } of ofType(subject, 'http')) {
    yield* under([...path, 'url'], checkUrl(step));
    for (const name of Object.keys(step.headers)) {
      const fault = headerNameFault(name);
      if (fault) yield problem([...path, 'headers', name], fault);
    }
    if (step.method === 'GET' && step.body !== undefined && !subject.isDamaged([...path, 'method'])) {
      yield problem([...path, 'body'], msg('definition.bodyOnGet'));
    }
  }
  for (const { step, path } of ofType(subject, 'aws')) {
    if (step.retries > 0) yield warning([...path, 'retries'], msg('definition.awsRetries'));
  }
}

/** Of a templated url, only what is written before the first brace is known. */
function* checkUrl({ url, connection }: StepOf<'http'>): Findings {
  if (connection !== undefined) {
    if (/^\s*([a-z][a-z\d+.-]*:)?[/\\]{2}/i.test(url)) yield problem([], msg('definition.urlNotPath'));
    return;
  }
  const hasScheme = /^\s*https?:\/\//i.test(url);
  const isAbsolute = isTemplated(url)
    ? hasScheme || /^\s*(https?)?\{/i.test(url)
    : hasScheme && URL.canParse(url);
  if (!isAbsolute) yield problem([], msg('definition.urlNotAbsolute'));
}
