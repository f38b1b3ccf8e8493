import { AppManifestUtils } from '@microsoft/app-manifest';
import { unzipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkTeams } from '../../../src/chat/teams/doctor.ts';
import { teamsPackage } from '../../../src/chat/teams/manifest.ts';
import { LOCALES, translate } from '../../../src/text/translate.ts';
import { startService } from '../../fakes/slack/service.ts';
import { APP_ID, TENANT } from '../../fakes/teams/tenant.ts';
import { startWorld } from './world.ts';

test.each(LOCALES)('the %s package holds a valid manifest and icons of the right sizes', async (locale) => {
  const files = unzipSync(
    await teamsPackage({ appId: APP_ID, publicUrl: 'https://runbook.example.com', locale }),
  );
  const manifest = JSON.parse(Buffer.from(files['manifest.json']!).toString());
  expect(await AppManifestUtils.validateAgainstSchema(manifest)).toEqual([]);
  const sizeOf = (name) => [16, 20].map((at) => Buffer.from(files[name]!).readUInt32BE(at));
  expect([...sizeOf(manifest.icons.color), ...sizeOf(manifest.icons.outline)]).toEqual([192, 192, 32, 32]);
});

describe('the doctor', () => {
  async function startEntra(code?: number) {
    const { controls } = await startService(Date.now, [], (_request, url, body) => ({
      method: url.pathname,
      args: Object.fromEntries(new URLSearchParams(body.toString())),
      answer: () => (code ? { status: 401, body: { error_codes: [code] } } : { body: { access_token: 't' } }),
    }));
    onTestFinished(controls.close);
    return controls;
  }
  const read = (findings) => findings.map(({ ok, message }) => `${ok} ${translate(message, 'en')}`);

  test('signs in, finds the endpoint, and asks for HTTPS', async () => {
    const [{ options, url }, entra] = [await startWorld(), await startEntra()];
    expect(read(await checkTeams(options.settings, url, entra.url))).toEqual([
      expect.stringMatching(/^true .*credentials/),
      expect.stringMatching(/^true .*api\/messages/),
      expect.stringMatching(/^false .*HTTPS/),
    ]);
    expect(entra.calls(`/${TENANT}/oauth2/v2.0/token`)).toMatchObject([{ args: { client_id: APP_ID } }]);
  });

  const settings = { appId: APP_ID, appPassword: 'password', tenantId: TENANT };

  test.each([
    [7000215, 'not its Secret ID'],
    [7000222, 'expired'],
    [700016, 'no such app'],
    [53003, 'AADSTS53003'],
  ])("explains Entra's error %i, and an endpoint that is not the bot", async (code, mend) => {
    const { url } = await startEntra(code);
    const [credentials, endpoint] = read(await checkTeams(settings, url, url));
    expect(credentials).toMatch(new RegExp(`^false .*${mend}`));
    expect(endpoint).toMatch(/^false .*proxy/);
  });

  test('names an id that is no GUID, and what does not answer', async () => {
    const entra = await startEntra();
    for (const path of ['/api/messages', `/${TENANT}/oauth2/v2.0/token`]) entra.failNext(path, 'lose-reply');
    expect(read(await checkTeams(settings, entra.url, entra.url)).join()).toMatch(
      /Allow outbound.*Start the server/,
    );
    expect(
      read(await checkTeams({ ...settings, tenantId: 'example.com' }, entra.url, entra.url))[0],
    ).toContain('TEAMS_TENANT_ID must be a GUID');
  });
});
