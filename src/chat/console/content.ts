import type { Row } from '../../core/console-messages.ts';
import type { Locale } from '../../text/translate.ts';
import { adaptiveCard, adaptiveForm } from '../../views/adaptive-card/index.ts';
import type { Card, Form } from '../../views/card.ts';
import { isPrivate } from './audience.ts';
import type { ConsoleMessage } from './wire.ts';

export type Content = { said?: string } & (
  | { kind: 'card'; card: Card; file?: string }
  | { kind: 'form'; form: Form }
  /** What is left of a form. */
  | { kind: 'sent'; title: string }
);

export function contentOf(row: Row): Content {
  return JSON.parse(row.content);
}

export function present(row: Row, locale: Locale): ConsoleMessage {
  const { id, revision, at, thread, inChannel, audience } = row;
  const content = contentOf(row);
  const place = { id, revision, at, thread, inChannel, private: isPrivate(audience) };
  return { ...place, said: content.said, ...draw(content, locale) };
}

function draw(content: Content, locale: Locale): Pick<ConsoleMessage, 'summary' | 'card' | 'file'> {
  const options = { locale, wrapsAnywhere: true };
  switch (content.kind) {
    case 'card':
      return { summary: content.card.summary, card: adaptiveCard(content.card, options), file: content.file };
    case 'form':
      return { summary: content.form.title, card: adaptiveForm(content.form, options) };
    case 'sent':
      return { summary: content.title };
  }
}
