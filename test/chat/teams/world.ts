import { once } from 'node:events';
import express from 'express';
import { pino } from 'pino';
import { expect, onTestFinished, vi } from 'vitest';
import type { Reply, Speaker } from '../../../src/chat/contract.ts';
import { createTeams } from '../../../src/chat/teams/index.ts';
import { createTeamsDirectory } from '../../../src/store/teams-directory.ts';
import type { Block, Card } from '../../../src/views/card.ts';
import { startFakeTeams } from '../../fakes/teams/index.ts';
import { openTestDatabase, testDatabaseUri } from '../../support/database.ts';
import { ANSWER_WITHIN_MS, PATIENCE_MS } from '../../support/unhurried.ts';

export const card = (text: string, ...blocks: Block[]): Card => ({
  summary: text,
  tone: 'neutral',
  blocks: [{ type: 'text', spans: [text] }, ...blocks],
});
export const button = (label: string): Block => ({ type: 'buttons', buttons: [{ label, press: label }] });

type Script = (Reply | Promise<Reply>)[];

// One database serves every test in turn, since migrating a new one takes longer than a test.
let mongodbUri: string | undefined;

/** The surface between the fake Teams and a `Chat` that gives the replies in `script`, in order. */
export const startWorld = (...script: Script) => startWorldWithin(ANSWER_WITHIN_MS, script);

export async function startWorldWithin(answerWithinMs: number, script: Script) {
  mongodbUri ??= testDatabaseUri();
  const database = await openTestDatabase(mongodbUri);
  onTestFinished(database.close);
  const directory = createTeamsDirectory(database);
  await Promise.all(
    ['teams_people', 'teams_places'].map((name) => database.db.collection(name).deleteMany()),
  );
  const time = { now: 1e12 };
  const clock = () => time.now;
  const teams = await startFakeTeams({ clock, patienceMs: PATIENCE_MS });
  const heard: (Speaker & { text: string; values?: object })[] = [];
  const logged: string[] = [];
  const answer = async (text, speaker, values?): Promise<Reply> => {
    heard.push({ text, values, ...speaker });
    return script.shift() ?? { kind: 'none' };
  };
  const noteChannel = vi.fn(async () => undefined);
  const { appId, appPassword, tenantId, authentication } = teams;
  const options = {
    settings: { appId, appPassword, tenantId },
    chat: {
      noteChannel,
      say: answer,
      press: (press, values, speaker) => answer(press, speaker, values),
    } as any,
    directory,
    locale: 'en' as const,
    log: pino({}, { write: (line) => logged.push(line) }),
    clock,
    authentication,
    answerWithinMs,
  };
  const surface = createTeams(options);
  const server = express().use(surface.router!).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  teams.deliverTo(`${url}/api/messages`);
  onTestFinished(async () => {
    await surface.stop();
    server.close().closeAllConnections();
    await teams.close();
    expect(teams.violations).toEqual([]);
  });
  const [ops, alice] = [teams.addChannel('ops'), teams.addPerson('alice')];
  /** Waits for a person's action and for all that the bot does about it. */
  const settled = <T>(action: Promise<T>) => action.finally(surface.stop);
  return { teams, ops, alice, heard, logged, time, url, options, settled, transport: surface.transport };
}
