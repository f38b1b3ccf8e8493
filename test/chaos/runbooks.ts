export const PEOPLE = ['alice', 'bob', 'carol'];
export const emailOf = (name: string) => `${name}@example.com`;
export const INSTANCES = ['i-0000000a', 'i-0000000b'];
export const AWS_WRITE = 'sns:Publish';
export const AWS_READ = 'sns:ListTopics';

/** The steps that stand behind an approval. Step names are unique across all the runbooks. */
export const GATES: Record<string, { approval: string; quorum: number }> = {
  deploy: { approval: 'confirm', quorum: 1 },
  promote: { approval: 'two_agree', quorum: 2 },
};

/** Those that people start; the others are only called. */
export const STARTED = ['rollout', 'rollout', 'fleet', 'family', 'flaky', 'queued', 'queued', 'exclusive'];

/** In a request, `now()` is the time of the entry that holds its intent, so this names one attempt. */
const mark = (step: string) => `{{ run.id }} ${step} {{ now() }}`;

/** Between them they have every type of step. Callees come before their callers. */
export function runbooksFor(origin: string) {
  const get = (name: string) => ({ name, type: 'http', url: `${origin}/read`, retries: 2 });
  const post = (name: string, more = {}) => ({
    name,
    type: 'http',
    method: 'POST',
    url: `${origin}/write`,
    body: mark(name),
    ...more,
  });
  const approval = (behind: string) => {
    const { approval: name, quorum } = GATES[behind]!;
    return { name, type: 'approval', quorum, skippable: false };
  };
  const onHost = { connection: 'prod', instance: INSTANCES[0] };
  const command = (name: string, more = {}) => ({ name, type: 'command', run: 'true', ...onHost, ...more });
  const aws = (name: string, action: string) => ({ name, type: 'aws', connection: 'prod', action });

  const runbooks = {
    agreed: { steps: [approval('promote'), post('promote')] },
    aside: { steps: [post('record')] },
    rollout: {
      steps: [
        get('health'),
        { name: 'plan', type: 'set', vars: { hosts: 2 } },
        { name: 'sane', type: 'assert', that: 'ctx.hosts == 2' },
        { name: 'route', type: 'branch', cases: [{ when: 'ctx.hosts == 0', goto: 'end' }] },
        approval('deploy'),
        post('deploy'),
        { name: 'soak', type: 'wait', duration: 1 },
        { name: 'healthy', type: 'wait_until', poll: 'health', until: 'steps.health.body.ok' },
        { name: 'tell', type: 'notify', message: 'Rolled out.' },
      ],
      finally: [post('unmute')],
    },
    fleet: {
      steps: [
        command('restart', { instance: undefined, targets: { ids: INSTANCES } }),
        { name: 'verify', type: 'script', language: 'bash', code: 'true', ...onHost },
        aws('topics', AWS_READ),
        { ...aws('announce', AWS_WRITE), params: { TopicArn: 'ops', Message: mark('announce') } },
        { name: 'each', type: 'for_each', items: [1, 2], steps: [post('drain')] },
      ],
    },
    family: {
      steps: [
        {
          name: 'both',
          type: 'parallel',
          branches: [
            { name: 'left', steps: [post('flush')] },
            { name: 'right', steps: [get('look'), command('rotate')] },
          ],
        },
        { name: 'agree', type: 'call', runbook: 'agreed' },
        { name: 'note', type: 'call', runbook: 'aside', mode: 'async' },
        { name: 'check', type: 'ask', message: 'Look at the dashboard.' },
      ],
    },
    // Neither retries, `on_failure` nor a loop may absorb an unknown outcome.
    flaky: {
      steps: [
        post('migrate', { url: `${origin}/flaky` }),
        post('warm', { url: `${origin}/flaky`, retries: 2, on_failure: 'skip' }),
        { name: 'again', type: 'retry_loop', until: 'true', steps: [post('reindex')] },
      ],
    },
    queued: { lock: { key: 'line', on_conflict: 'queue' }, steps: [post('vacuum')] },
    exclusive: { lock: { key: 'alone' }, steps: [post('fail_over'), get('settle')] },
  };
  return Object.entries(runbooks).map(([slug, runbook]) => ({
    name: slug,
    slug,
    inputs: { order: { type: 'string', default: '' } },
    ...runbook,
  }));
}
