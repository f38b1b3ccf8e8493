import express, { type Request, type RequestHandler, type Response, Router } from 'express';
import { z } from 'zod';
import { callerOf } from '../../api/identity.ts';
import { localeFor } from '../../api/problem.ts';
import type { Messages, Row } from '../../core/console-messages.ts';
import { Refusal } from '../../core/refusal.ts';
import { LIMITS } from '../../definition/limits.ts';
import { parseOrRefuse } from '../../definition/problems.ts';
import type { Callers } from '../../services/callers.ts';
import { msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import { readSubmission } from '../../views/adaptive-card/index.ts';
import { audiencesOf, type Viewer } from './audience.ts';
import { present } from './content.ts';
import type { Conversation } from './conversation.ts';
import { readChanges, readHistory } from './reading.ts';
import type { Watch } from './watch.ts';
import type { Answer } from './wire.ts';

const id = z.string().min(1).max(100);
const event = { eventId: id, message: id.optional() };
const words = z.object({ ...event, text: z.string() });
const press = z.object({ ...event, data: z.unknown() });
const paging = z.object({ before: id.optional() });
const following = z.object({ after: z.coerce.number().int().min(0), wait: z.stringbool().default(true) });
const searching = z.object({ query: z.string().max(200).default('') });

export interface Door {
  /** The API's middleware, which knows the session cookie and refuses other sites' requests. */
  identify: RequestHandler;
  callers: Pick<Callers, 'whoami'>;
  /** For a browser that asks for no language that we have. */
  locale: Locale;
}

interface Parts extends Door {
  conversation: Conversation;
  messages: Messages;
  watch: Watch;
}

export function createRouter({ conversation, messages, watch, ...door }: Parts): Router {
  const admit = [door.identify, membersOnly(door)];
  const json = express.json({ limit: LIMITS.fileBytes });

  const waitForChange: RequestHandler = async (request, response, next) => {
    const { after, wait } = parseOrRefuse(following, request.query);
    const left = new AbortController();
    response.once('close', () => left.abort());
    if (wait) await watch.until(after, left.signal);
    if (!left.signal.aborted) next();
  };

  async function fileOf(request: Request, response: Response): Promise<string> {
    const text = await messages.file(String(request.params.id), audiencesOf(viewerOf(response)));
    if (text === undefined) throw new Refusal('not_found', msg('console.noFile'));
    return text;
  }

  const routes = Router({ mergeParams: true })
    .use(admit)
    .get('/messages', async (request, response) => {
      const { before } = parseOrRefuse(paging, request.query);
      response.json(await readHistory(messages, viewerOf(response), before));
    })
    // Admitted once more, as they may have been removed while they waited.
    .get('/changes', waitForChange, ...admit, async (request, response) => {
      const { after } = parseOrRefuse(following, request.query);
      response.json(await readChanges(messages, viewerOf(response), after));
    })
    .get('/runbooks', async (request, response) => {
      const { query } = parseOrRefuse(searching, request.query);
      response.json(await conversation.search(query, viewerOf(response)));
    })
    .get('/files/:id', async (request, response) => {
      response.json({ text: await fileOf(request, response) });
    })
    .get('/files/:id/download', async (request, response) => {
      const text = await fileOf(request, response);
      response.attachment().type('text/plain').send(text);
    })
    .post('/words', json, async (request, response) => {
      const { text, ...sent } = parseOrRefuse(words, request.body);
      answer(response, await conversation.say(text, { ...sent, viewer: viewerOf(response) }));
    })
    .post('/presses', json, async (request, response) => {
      const { data, ...sent } = parseOrRefuse(press, request.body);
      const submission = readSubmission(data);
      if (!submission) throw new Refusal('invalid', msg('console.unknownButton'));
      answer(response, await conversation.press(submission, { ...sent, viewer: viewerOf(response) }));
    });
  return Router().use('/console/:project', routes);
}

function membersOnly({ callers, locale }: Door): RequestHandler {
  return async (request, response, next) => {
    const caller = callerOf(response);
    // The chat would take a token for its holder, and so hand it a sign-in link and their other projects.
    if (caller.token) throw new Refusal('forbidden', msg('console.noTokens'));
    const project = String(request.params.project);
    await callers.whoami({ ...caller, surface: 'console', project });
    response.locals.viewer = {
      project,
      email: caller.actor.id,
      locale: localeFor(request, locale),
    } satisfies Viewer;
    response.set('Cache-Control', 'no-store');
    next();
  };
}

function viewerOf(response: Response): Viewer {
  return response.locals.viewer;
}

function answer(response: Response, row: Row | undefined): void {
  response.json({ message: row && present(row, viewerOf(response).locale) } satisfies Answer);
}
