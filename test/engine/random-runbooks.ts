import fc from 'fast-check';
import { checked } from './support.ts';

const { constant, constantFrom, oneof, record, array, nat, boolean } = fc;
const url = 'https://example.com/';
const POLL = { interval: 30, max_wait: 60 };
const GET = { type: 'http', url };
const POST = { ...GET, method: 'POST' };
const FLEET = { type: 'command', connection: 'prod', targets: { tags: { role: 'web' } }, run: 'uptime' };
const LEAF = constant({ steps: [{ name: 'page', ...POST }] });
const FAILS_IN_EVEN_RUNS = '1 // (run.number % 2)';

const sometimes = (fields: object) => constantFrom({}, {}, fields);
const rarely = (...kinds: object[]) => oneof({ weight: 3, arbitrary: constant({}) }, constantFrom(...kinds));
const merged = (...parts: fc.Arbitrary<object>[]) =>
  fc.tuple(...parts).map((all) => Object.assign({}, ...all));
const list = (step: fc.Arbitrary<object>, minLength = 1, maxLength = 3) =>
  array(step, { minLength, maxLength });

/** With `detours`, a runbook may route a run around an approval, as its author is free to. */
function runbookOf(callees: string[], detours: boolean) {
  const recoverable = (fields: fc.Arbitrary<object>) =>
    merged(
      fields,
      constantFrom({}, {}, { on_failure: 'skip' }, { jump: 'back' }, detours ? { jump: 'ahead' } : {}),
      record({ distance: nat(2) }),
      rarely({ skippable: false }),
      detours ? rarely({ if: false }, { if: 'run.number is odd' }, { if: FAILS_IN_EVEN_RUNS }) : constant({}),
    );
  const retried = (...kinds: object[]) =>
    recoverable(merged(constantFrom(...kinds), record({ retries: nat(1), retry_delay: constantFrom(0, 5) })));

  const anywhere = retried(
    GET,
    POST,
    FLEET,
    { ...POST, idempotent: true },
    { ...POST, send_in_test: true },
    { ...GET, until: 'OWN.body', ...POLL },
    { type: 'command', connection: 'prod', instance: 'i-0123456789abcdef0', run: 'uptime' },
    { type: 'script', connection: 'prod', instance: 'i-0123456789abcdef0', language: 'bash', code: 'true' },
    { type: 'notify', message: 'Run {{ run.number }}' },
  );
  const plain = retried(
    { type: 'aws', connection: 'prod', action: 'rds:RebootDBInstance' },
    { type: 'aws', connection: 'prod', action: 'rds:DescribeDBInstances' },
    { type: 'aws', connection: 'prod', action: 'rds:DescribeDBInstances', until: 'OWN.body', ...POLL },
    { type: 'set', vars: { y: `{{ ${FAILS_IN_EVEN_RUNS} }}` } },
    { type: 'set', vars: { x: '{{ run.number }}' } },
    { type: 'assert', that: 'run.number is odd' },
    ...(detours ? [{ type: 'branch' }] : []),
  );
  const call = recoverable(
    record({
      type: constant('call'),
      runbook: constantFrom(...callees, 'leaf'),
      mode: constantFrom('sync', 'sync', 'async'),
    }),
  );
  const waits = recoverable(constantFrom({ type: 'wait', duration: 20 }, { type: 'wait_until', ...POLL }));
  const inLoop = oneof(anywhere, plain, call);
  const container = recoverable(
    oneof(
      record({
        type: constant('retry_loop'),
        until: boolean(),
        max_attempts: constant(2),
        interval: constantFrom(0, 5),
        steps: list(inLoop),
      }),
      record({
        type: constant('for_each'),
        items: constantFrom([1], [1, 2], [1, 2, 3], '{{ run.number }}', detours ? [] : [1]),
        collect: detours ? constantFrom('item', '1 // (item - 1)') : constant('item'),
        steps: list(inLoop),
        finally: list(inLoop, 0, 2),
      }),
      record({
        type: constant('parallel'),
        fail_fast: boolean(),
        branches: list(record({ steps: list(oneof(anywhere, anywhere, waits)) })),
      }),
    ),
  );
  const approval = merged(
    constant({
      type: 'approval',
      approvers: { members: ['lead@example.com', 'editor@example.com'] },
      allow_self: false,
    }),
    sometimes({ expires_after: 60 }),
    constantFrom(
      {},
      { on_expiry: 'escalate', escalate_to: { members: ['oncall@example.com'] } },
      detours ? { on_expiry: 'approve' } : {},
      detours ? { skippable: true } : {},
      detours ? { if: 'run.number is odd' } : {},
      { quorum: 2 },
      { skippable: false },
      { restrict_in_test: true },
    ),
  );
  const ask = recoverable(
    merged(
      constant({ type: 'ask', message: 'Done?' }),
      sometimes({ expires_after: 60 }),
      sometimes({ who: { roles: ['admin'] } }),
      sometimes({ fields: { n: { type: 'number', default: 1 } } }),
    ),
  );
  return merged(
    record({
      steps: list(oneof(inLoop, inLoop, call, waits, container, container, container, approval, ask), 1, 4),
      finally: oneof(constant([]), list(oneof(inLoop, container), 1, 2)),
    }),
    sometimes({ max_minutes: 3 }),
    sometimes({ on_attention: { after: 30, call: 'leaf' } }),
    constantFrom({}, {}, { lock: { key: 'k', on_conflict: 'queue' } }, { lock: { key: 'k' } }),
  ).map(named);
}

/** Gives steps their names, and with them what refers to names: jumps and polls. */
function named(draft) {
  let count = 0;
  const nameAll = (drafts) => {
    const steps = drafts
      .flatMap((step) => (step.type === 'wait_until' ? [GET, step] : [step]))
      .map((step) => ({ ...step, name: `s${++count}` }));
    return steps.map(({ jump, distance, ...step }, index) => {
      const ahead = steps[index + 1 + distance]?.name ?? 'end';
      const previous = steps[index - 1]?.name;
      if (jump)
        step.on_failure = { goto: jump === 'ahead' ? ahead : steps[Math.max(0, index - distance)].name };
      if (step.on_failure === 'skip') delete step.skippable;
      if (step.type === 'branch' && distance === 1) step.default = 'end';
      if (step.type === 'branch') step.cases = [{ when: 'run.number is odd', goto: ahead }];
      if (step.type === 'wait_until')
        Object.assign(step, { poll: previous, until: `steps.${previous}.body` });
      if (step.until === 'OWN.body') step.until = `steps.${step.name}.body`;
      return withLists(step);
    });
  };
  const withLists = (holder) => ({
    ...holder,
    ...(holder.steps && { steps: nameAll(holder.steps) }),
    ...(holder.finally && { finally: nameAll(holder.finally) }),
    ...(holder.branches && {
      branches: holder.branches.map((branch, index) => ({ ...withLists(branch), name: `b${index}` })),
    }),
  });
  return withLists(draft);
}

export const randomRunbooks = (detours: boolean) =>
  record({
    main: runbookOf(['outer', 'outer', 'inner'], detours),
    outer: runbookOf(['inner', 'inner'], detours),
    inner: runbookOf([], detours),
    leaf: LEAF,
  });

// Among all runbooks, what goes wrong only deep in a call or on a third try is too rare for a quick search.
const mayJumpBack = (step: fc.Arbitrary<object>) => merged(step, sometimes({ jump: 'back', distance: 0 }));
const loopOf = (step: fc.Arbitrary<object>) =>
  record({ type: constant('for_each'), items: constantFrom([1], [1, 2]), steps: list(step, 1, 2) });
const parallelOf = (step: fc.Arbitrary<object>) =>
  record({
    type: constant('parallel'),
    fail_fast: boolean(),
    branches: list(record({ steps: list(step, 1, 2) }), 2, 2),
  });
const shortRunbook = (step: fc.Arbitrary<object>) => record({ steps: list(step, 1, 2) }).map(named);

const request = merged(constantFrom(GET, POST, POST), sometimes({ skippable: false }));
const callOf = (runbook: string) => mayJumpBack(constant({ type: 'call', runbook }));
const callerOf = (runbook: string) =>
  shortRunbook(oneof({ weight: 4, arbitrary: callOf(runbook) }, loopOf(oneof(request, callOf(runbook)))));

export const randomCallChains = record({
  main: callerOf('outer'),
  outer: oneof(callerOf('inner'), shortRunbook(parallelOf(request))),
  inner: shortRunbook(oneof(request, request, loopOf(request))),
});

const fleet = mayJumpBack(
  merged(constant(FLEET), record({ retries: nat(2), retry_delay: constantFrom(0, 5) })),
);

export const randomFleets = record({
  main: shortRunbook(oneof(fleet, loopOf(fleet), parallelOf(fleet), parallelOf(oneof(fleet, request)))),
});

export const definitionsOf = (drafts: object) =>
  Object.fromEntries(Object.entries(drafts).map(([slug, draft]) => [slug, checked(structuredClone(draft))]));
