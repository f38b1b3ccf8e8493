import { type BlocksValidateResponse, WebAPIPlatformError, WebClient } from '@slack/web-api';
import type { Finding } from '../../core/finding.ts';
import { createLog } from '../../core/log.ts';
import type { SlackSettings } from '../../settings.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import type { Card } from '../../views/card.ts';
import { clientOptions, errorCode, tokenError } from './api.ts';
import { BOT_SCOPES } from './manifest.ts';
import { renderMessage } from './render/card.ts';

/** Posts nothing, and opens no socket: one would take deliveries away from the running bot. */
export async function checkSlack(settings: SlackSettings, samples: Card[] = []): Promise<Finding[]> {
  const client = (token: string): WebClient =>
    new WebClient(token, clientOptions(settings, createLog('silent')));
  const web = client(settings.botToken);
  return [
    ...(await checkBotToken(web)),
    ...(settings.appToken ? [await checkAppToken(client(settings.appToken))] : []),
    ...(await checkCards(web, samples)),
  ];
}

async function checkBotToken(web: WebClient): Promise<Finding[]> {
  try {
    const { team = '', user = '', response_metadata } = await web.auth.test();
    const scopes = BOT_SCOPES.filter((scope) => !response_metadata?.scopes?.includes(scope));
    return [
      { ok: true, message: msg('slack.botTokenOk', { team, user }) },
      scopes.length > 0
        ? { ok: false, message: msg('slack.missingScopes', { scopes }) }
        : { ok: true, message: msg('slack.scopesOk') },
    ];
  } catch (error) {
    return [failedSignIn(error, 'slack.badBotToken')];
  }
}

async function checkAppToken(web: WebClient): Promise<Finding> {
  try {
    await web.apps.connections.open();
    return { ok: true, message: msg('slack.appTokenOk') };
  } catch (error) {
    return failedSignIn(error, 'slack.badAppToken');
  }
}

async function checkCards(web: WebClient, samples: Card[]): Promise<Finding[]> {
  const refused: Finding[] = [];
  for (const card of samples) {
    const { blocks } = renderMessage(card, { members: new Map(), locale: 'en' });
    try {
      await web.blocks.validate({ blocks });
    } catch (error) {
      if (!(error instanceof WebAPIPlatformError) || tokenError(error)) {
        return [...refused, { ok: false, message: msg('slack.cardsUnchecked', { reason: reasonOf(error) }) }];
      }
      const { errors = [] }: BlocksValidateResponse = error.data;
      const reason =
        errors.map(({ pointer, message }) => `${pointer}: ${message}`).join('; ') || reasonOf(error);
      refused.push({ ok: false, message: msg('slack.cardRefused', { summary: card.summary, reason }) });
    }
  }
  if (refused.length > 0 || samples.length === 0) return refused;
  return [{ ok: true, message: msg('slack.cardsOk', { count: samples.length }) }];
}

function failedSignIn(error: unknown, refusal: MessageKey): Finding {
  const code = tokenError(error);
  return {
    ok: false,
    message: code ? msg(refusal, { code }) : msg('slack.noAnswer', { reason: reasonOf(error) }),
  };
}

function reasonOf(error: unknown): string {
  return errorCode(error) ?? (error instanceof Error ? error.message : String(error));
}
