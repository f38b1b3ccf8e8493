import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { ViewOutput } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { mapValues } from '../../../core/json.ts';
import { type Message, msg } from '../../../text/message.ts';
import { type Locale, translate } from '../../../text/translate.ts';
import type { Field, Form } from '../../../views/card.ts';
import type { Place, Request } from '../request.ts';
import { type Audience, renderBlocks } from './card.ts';
import { asTyped, INPUT, renderField } from './fields.ts';
import { MAX_OPTIONS, optionId } from './options.ts';
import { plain } from './text.ts';

export const FORM = 'form';

const VIEW = { title: 24, blocks: 100, metadata: 3000, bytes: 240_000 };

/** A view carries all that its submission needs, as any process may be the one that gets it. */
interface Carried {
  place: Place;
  press: string;
  /** The choices that are too long for an option's value, compressed. */
  long: string;
}

type Choice = Field & { type: 'choice' };

export function renderModal(form: Form, place: Place, audience: Audience): ModalView {
  function typing(typed: (field: Choice) => boolean): ModalView {
    const fields = form.fields.map((field) =>
      field.type === 'choice' && typed(field) ? asTyped(field, audience.locale) : field,
    );
    return modal({ ...form, fields }, place, audience);
  }

  const withMenus = modal(form, place, audience);
  if (fits(withMenus)) return withMenus;
  const withSmallMenus = typing(
    (field) => field.options.length > MAX_OPTIONS || longValues(field).length > 0,
  );
  return fits(withSmallMenus) ? withSmallMenus : typing(() => true);
}

function modal(form: Form, place: Place, { members, locale }: Audience): ModalView {
  const long = deflateRawSync(JSON.stringify(form.fields.flatMap(longValues))).toString('base64');
  const inputs = form.fields.map((field) => renderField(field, locale));
  const title = plain(form.title, VIEW.title);
  // The title bar is short, and people must see in full what they are about to run.
  const heading = title.text.endsWith('…') ? [{ type: 'title', text: form.title } as const] : [];
  const above = renderBlocks([...heading, ...form.blocks], members).slice(0, VIEW.blocks - inputs.length);
  return {
    type: 'modal',
    callback_id: FORM,
    private_metadata: JSON.stringify({ place, press: form.submit.press, long } satisfies Carried),
    title,
    submit: plain(form.submit.label, VIEW.title),
    close: plain(translate(msg('slack.close'), locale), VIEW.title),
    blocks: [...above, ...inputs],
  };
}

export function noticeModal(notice: Message, locale: Locale): ModalView {
  return {
    type: 'modal',
    title: plain(translate(msg('slack.appName'), locale), VIEW.title),
    blocks: [{ type: 'section', text: plain(translate(notice, locale), 3000) }],
  };
}

/** Where a modal was opened from, or whose home tab this is. */
export function placeOf(view: Pick<ViewOutput, 'private_metadata'>): Place {
  const { place }: Pick<Carried, 'place'> = JSON.parse(view.private_metadata);
  return place;
}

export function submissionOf(view: ViewOutput): Request {
  const { press, long }: Carried = JSON.parse(view.private_metadata);
  const choices: string[] = JSON.parse(inflateRawSync(Buffer.from(long, 'base64')).toString());
  const inputs = Object.entries(view.state.values).filter(([, controls]) => INPUT in controls);
  const values = mapValues(Object.fromEntries(inputs), ({ [INPUT]: state }) => {
    const id = state?.selected_option?.value;
    return choices.find((choice) => optionId(choice) === id) ?? id ?? state?.value ?? '';
  });
  return { press, values };
}

function longValues(field: Field): string[] {
  if (field.type !== 'choice') return [];
  return field.options.map((option) => option.value).filter((value) => optionId(value) !== value);
}

function fits(view: ModalView): boolean {
  const { private_metadata = '' } = view;
  return private_metadata.length <= VIEW.metadata && Buffer.byteLength(JSON.stringify(view)) <= VIEW.bytes;
}
