import { afterAll, beforeAll } from 'vitest';
import { ROLES, type Role } from '../../src/core/actor.ts';
import { type HttpTarget, startHttpTarget } from '../fakes/http-target.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { type Bot, startBot } from '../support/bot.ts';

export const SET = { name: 'note', type: 'set', vars: { done: true } };
export const APPROVAL = { name: 'confirm', type: 'approval' };
export const FAIL = { name: 'check', type: 'assert', that: '1 == 2' };
export const call = (runbook: string, more = {}) => ({
  name: `call_${runbook.replaceAll('-', '_')}`,
  type: 'call',
  runbook,
  ...more,
});
/** For test runs, in which nothing is sent. */
export const aws = (connection: string) => ({
  name: 'look',
  type: 'aws',
  connection,
  action: 'rds:DescribeDBInstances',
});

export const setStatus = (who: ApiClient, slug: string, status: string) =>
  who.put(`runbooks/${slug}/status`, { status });

type Team = Record<Role, ApiClient> & { bot: Bot; target: HttpTarget };

/** One bot for a test file, with a member of each role, an `allowlist` connection and an `approved` one. */
export function useTeam() {
  const team = {} as Team;
  let count = 0;
  const newSlug = () => `book-${++count}`;

  beforeAll(async () => {
    team.target = await startHttpTarget();
    team.bot = await startBot({ env: { RUNBOOK_HTTP_ALLOW: team.target.origin } });
    for (const role of ROLES) team[role] = await team.bot.member(role);
    const connection = { type: 'aws', region: 'eu-west-1' };
    await ok(team.admin.put('connections/listed', { ...connection, actions: ['rds:Describe*'] }));
    await ok(team.admin.put('connections/approved', { ...connection, mode: 'approved' }));
  });
  afterAll(async () => {
    await team.target.close();
    await team.bot.stop();
  });

  return {
    team,
    newSlug,
    active: (steps: object[], more = {}) => team.bot.addRunbook({ name: newSlug(), steps, ...more }),
    async draft(steps: object[], more = {}) {
      const slug = newSlug();
      await ok(team.admin.put(`runbooks/${slug}`, { name: slug, steps, ...more }));
      return slug;
    },
    save: (who: ApiClient, slug: string, steps: object[], more = {}) =>
      who.put(`runbooks/${slug}`, { name: slug, steps, ...more }),
    audit: async () => (await ok(team.admin.get('audit?limit=500'))).items as any[],
  };
}
