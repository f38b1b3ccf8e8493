import { own } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { isTemplated } from '../aws/templated.ts';
import { chainFault, isCycle } from '../call-chain.ts';
import { missingInputs } from '../inputs.ts';
import { joined, sentences } from '../listed.ts';
import { calleesOf, stepsOf } from '../reach.ts';
import type { Definition, Definitions } from '../schema/definition.ts';
import { slugFromName } from '../slug.ts';
import { sourcesOf } from '../sources.ts';
import { checkGivenInputs } from './given-inputs.ts';
import { type Findings, ofType, type Path, type Placed, problem, type Subject, under } from './rule.ts';

export function* checkCalls(subject: Subject): Findings {
  const { definition, context } = subject;
  const self = context.slug ?? definition.slug ?? slugFromName(definition.name);
  const runbooks = context.runbooks ?? {};
  const chainFrom = chainFinder(self, runbooks);
  function* checkCallee(slug: string, path: Path): Findings {
    const fault = chainFault([self, ...chainFrom(slug)]) ?? absence(slug, subject);
    if (fault) yield problem(path, fault);
  }

  for (const placed of ofType(subject, 'call')) {
    yield* checkCallee(placed.step.runbook, [...placed.path, 'runbook']);
    if (placed.step.runbook !== self) yield* under(placed.path, checkCall(placed, runbooks));
  }
  const slug = definition.on_attention?.call;
  if (slug === undefined) return;
  yield* checkCallee(slug, ['on_attention', 'call']);
  const names = missingInputs(own(runbooks, slug)?.inputs ?? {}, {});
  if (names.length > 0) {
    yield problem(
      ['on_attention', 'call'],
      msg('definition.attentionCalleeNeedsInputs', { slug, names: joined(names) }),
    );
  }
}

function absence(slug: string, { context: { runbooks, runbookSlugs } }: Subject): Message | undefined {
  if (!runbooks || Object.hasOwn(runbooks, slug)) return undefined;
  const unknown = sentences(msg('definition.unknownRunbook', { slug }), msg('definition.saveCalleeFirst'));
  return withSuggestion(unknown, slug, runbookSlugs ?? Object.keys(runbooks));
}

function* checkCall({ step, isCleanup }: Placed<'call'>, runbooks: Definitions): Findings {
  const slug = step.runbook;
  const callee = own(runbooks, slug);
  if (!callee) return;
  const templates = sourcesOf(step).filter(({ text }) => isTemplated(text));
  yield* checkGivenInputs(callee.inputs, step.inputs, new Set(templates.map(({ path }) => path[1])));
  if (isCleanup && step.mode === 'sync' && waitsForPeople(callee, runbooks)) {
    yield problem(['runbook'], msg('definition.cleanupWaits', { slug }));
  }
}

function waitsForPeople(callee: Definition, runbooks: Definitions): boolean {
  const awaited = new Set([callee]);
  for (const definition of awaited) {
    for (const step of stepsOf(definition)) {
      if (step.type === 'approval' || step.type === 'ask') return true;
      const next = step.type === 'call' && step.mode === 'sync' && own(runbooks, step.runbook);
      if (next) awaited.add(next);
    }
  }
  return false;
}

/** Finds the worst chain of calls that starts at a slug: one that repeats a runbook, or else the longest. */
function chainFinder(self: string, runbooks: Definitions): (slug: string) => string[] {
  // While a runbook is being followed, its chain is itself alone, which ends a cycle.
  const chains = new Map([[self, [self]]]);
  const weight = (chain: string[]): number =>
    isCycle([self, ...chain]) ? Number.MAX_SAFE_INTEGER : chain.length;
  return function chainFrom(slug): string[] {
    const known = chains.get(slug);
    const definition = own(runbooks, slug);
    if (known || !definition) return known ?? [slug];
    chains.set(slug, [slug]);
    const below = calleesOf(definition).map((callee) => [slug, ...chainFrom(callee)]);
    const [worst = [slug]] = below.toSorted((a, b) => weight(b) - weight(a));
    chains.set(slug, worst);
    return worst;
  };
}
