import { describe, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { APPROVAL, aws, call, SET, setStatus, useTeam } from './support.ts';

const { team, active, draft, save, newSlug } = useTeam();

describe('around an approved connection, an editor', () => {
  test('may change the words of an active runbook, but not its inputs or lock', async () => {
    const slug = await active([aws('approved')]);
    const edit = async (more: object) => (await save(team.editor, slug, [aws('approved')], more)).status;
    expect(await edit({ description: 'Clearer.' })).toBe(200);
    expect(await edit({ inputs: { id: { default: 'x' } } })).toBe(403);
    expect(await edit({ lock: { key: 'db' } })).toBe(403);
  });

  test('may not change the order in which variables are set, and an admin who does makes a version', async () => {
    const [host, target] = [
      ['host', 'staging'],
      ['target', '{{ ctx.host | default("prod") }}'],
    ];
    const steps = (...vars: string[][]) => [{ ...SET, vars: Object.fromEntries(vars) }, aws('approved')];
    const slug = await active(steps(host, target));
    expect((await save(team.editor, slug, steps(target, host), { description: 'Clearer.' })).status).toBe(
      403,
    );
    expect((await ok(save(team.admin, slug, steps(target, host)))).outcome).toBe('revised');
  });

  test("may not change or restore an active one's harmless callee, at any depth", async () => {
    const leaf = await active([SET]);
    await ok(save(team.admin, leaf, [APPROVAL]));
    const top = await active([call(await active([call(leaf)])), aws('approved')]);
    expect((await save(team.editor, leaf, [SET])).body.detail).toContain(`"${top}"`);
    expect((await team.editor.post(`runbooks/${leaf}/versions/1/restore`)).status).toBe(403);
    await ok(setStatus(team.editor, top, 'disabled'));
    expect((await save(team.editor, leaf, [SET])).status).toBe(200);
    expect((await setStatus(team.editor, top, 'active')).status).toBe(403);
  });

  test('may not make an active runbook reach one, by a call, a callee or a reminder', async () => {
    const [guarded, callee] = [await active([aws('approved')]), await draft([SET])];
    const top = await active([call(callee)]);
    expect((await save(team.editor, top, [call(guarded)])).status).toBe(403);
    expect((await save(team.editor, callee, [call(guarded)])).status).toBe(403);
    expect(
      (await save(team.editor, top, [SET], { on_attention: { after: '5m', call: guarded } })).status,
    ).toBe(403);
    expect((await save(team.editor, newSlug(), [call(guarded)])).status).toBe(201);
  });

  test("may not add one to an input's choices", async () => {
    const choosing = (choices: string[]) => ({ inputs: { account: { type: 'choice', choices } } });
    const steps = [aws('{{ inputs.account }}')];
    const slug = await draft(steps, choosing(['listed']));
    expect((await save(team.editor, slug, steps, choosing(['listed', 'approved']))).status).toBe(403);
  });

  test('may not slip an edit in beside an activation', async () => {
    const [guarded, slug] = [await active([aws('approved')]), await draft([SET])];
    const replies = await Promise.all([
      save(team.editor, slug, [call(guarded)]),
      setStatus(team.editor, slug, 'active'),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 403]);
  });
});
