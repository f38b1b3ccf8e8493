import { own } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { stepsOf } from '../definition/reach.ts';
import type { Definition, Definitions } from '../definition/schema/definition.ts';
import { isFinal, stateOf } from '../engine/run-state.ts';
import { awaitsPerson } from '../engine/step-state.ts';
import { msg } from '../text/message.ts';
import { answerCall, withAbsentCallees } from './calls.ts';
import { statusOf, unmetExpectations } from './expectations.ts';
import { missingMocks } from './missing-mocks.ts';
import { canBeMocked, mockFault } from './mock-shapes.ts';
import { playPeople } from './people.ts';
import { answerRequest } from './requests.ts';
import { nextMock, type Trial } from './trial.ts';
import { createWorld, type World } from './world.ts';

interface TestResult {
  name: string;
  passed: boolean;
  /** Where the test is in the definition. */
  path: Problem['path'];
  /** What was expected and what happened, each with its path in the definition. */
  problems: Problem[];
}

/** Runs the `tests` of one of these checked definitions on the real engine. Nothing is sent, and nothing waits. */
export async function runTests(slug: string, definitions: Definitions): Promise<TestResult[]> {
  const definition = own(definitions, slug);
  if (!definition) throw new Error(`There is no runbook ${slug}.`);
  const pinned = withAbsentCallees(slug, definitions);
  const results: TestResult[] = [];
  for (const [index, test] of definition.tests.entries()) {
    const trial: Trial = { slug, test, definitions, answers: new Map(), problems: [] };
    const unusable = unusableMocks(trial, definition);
    const found = unusable.length > 0 ? unusable : await runTrial(trial, pinned);
    const path = ['tests', index];
    const distinct = new Map(found.map((problem) => [JSON.stringify(problem), problem]));
    const problems = [...distinct.values()].map((problem) => ({
      ...problem,
      path: [...path, ...problem.path],
    }));
    results.push({ name: test.name, passed: problems.length === 0, path, problems });
  }
  return results;
}

function unusableMocks({ test }: Trial, definition: Definition): Problem[] {
  return stepsOf(definition).flatMap((step) => {
    const written = own(test.mocks, step.name) ?? (canBeMocked(step) ? step.mock : undefined);
    const faults = [written ?? []].flat().flatMap((mock) => mockFault(step, mock) ?? []);
    return faults.map((message) => ({ path: ['mocks', step.name], message }));
  });
}

async function runTrial(trial: Trial, definitions: Definitions): Promise<Problem[]> {
  const { inputs, trigger } = trial.test;
  const world = createWorld({ definitions, standIn: (view, link) => answerCall(trial, view, link) });
  const type = typeof trigger?.type === 'string' ? trigger.type : 'manual';
  let id: string;
  try {
    id = world.start({
      runbook: trial.slug,
      inputs,
      trigger: { ...trigger, type },
      unattended: type !== 'manual',
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ path: ['inputs'], message: msg('simulation.cannotStart', { reason: error.reason }) }];
  }
  await playOut(trial, world, id);
  const unmet = unmetExpectations(trial, world.family(id), world.view(id));
  return [...trial.problems, ...missingMocks(trial, world), ...unmet];
}

/** Nobody retries or skips, so a pause ends the test, unless it expects the failure that a long pause becomes. */
async function playOut(trial: Trial, world: World, id: string): Promise<void> {
  const asked = new Set<string>();
  for (;;) {
    const [pending] = world.tasks();
    const question = openQuestions(world).find(({ key }) => !asked.has(key));
    if (pending) {
      const mock = nextMock(trial, world.view(pending.runId), pending.request.step);
      world.answer(pending, await answerRequest(pending.task, mock));
    } else if (question) {
      asked.add(question.key);
      playPeople(trial, world, question.runId, question.step);
    } else {
      const status = statusOf(world.family(id));
      const isOver = isFinal(status) || (status === 'paused' && trial.test.expect.status !== 'failed');
      const next = world.nextDeadline();
      if (isOver || next === undefined) return;
      world.advanceTo(next);
    }
  }
}

function openQuestions(world: World): { key: string; runId: string; step: string }[] {
  return world.runs().flatMap((run) => {
    const { wait, header } = run;
    if (!wait || !awaitsPerson(stateOf(run, wait.step))) return [];
    return { key: `${header.id}/${wait.step}/${wait.attempt}`, runId: header.id, step: wait.step };
  });
}
