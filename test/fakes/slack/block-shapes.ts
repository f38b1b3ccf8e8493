import { z } from 'zod';

const text = (max: number) => z.string().min(1).max(max);
const flag = z.boolean().optional();
const id = text(255).optional();
const shape = <Type extends string>(type: Type | Type[], fields: z.ZodRawShape = {}) =>
  z.strictObject({ type: z.literal([type].flat() as Type[]), ...fields });
const oneOf = (...shapes: any[]) => z.discriminatedUnion('type', shapes as any);
const some = (item: z.ZodType, max = Infinity) => z.array(item).min(1).max(max);

const plain = (max: number) => shape('plain_text', { text: text(max), emoji: flag });
const mrkdwn = (max: number) => shape('mrkdwn', { text: text(max), verbatim: flag });
const anyText = (max: number) => oneOf(plain(max), mrkdwn(max));
const style = z.enum(['primary', 'danger']).optional();
const url = z.url().max(3000);
const confirm = z
  .strictObject({ title: plain(100), text: anyText(300), confirm: plain(30), deny: plain(30), style })
  .optional();

const optionOf = (label: z.ZodType) =>
  z.strictObject({ text: label, value: text(75), description: label.optional(), url: url.optional() });
const option = optionOf(plain(75));
const richOption = optionOf(anyText(75));
const choices = {
  options: some(option, 100).optional(),
  option_groups: some(z.strictObject({ label: plain(75), options: some(option, 100) }), 100).optional(),
};
export const optionsShape = z.strictObject({ ...choices, options: z.array(option).max(100).optional() });

const control = (type: string | string[], fields: z.ZodRawShape) =>
  shape(type, { action_id: id, focus_on_load: flag, ...z.object(fields).partial().shape });
const placeholder = plain(150);
const select = { placeholder, confirm };
const single = { ...select, initial_option: option };
const multiple = { ...select, initial_options: some(option), max_selected_items: z.int().min(1) };
const typed = { placeholder, initial_value: z.string().max(3000), dispatch_action_config: z.object({}) };
const length = z.int().min(0).max(3000);
const numeral = z.string().regex(/^-?\d+(\.\d+)?$/);

const pickers = [
  control('static_select', { ...single, ...choices }),
  control('multi_static_select', { ...multiple, ...choices }),
  control('external_select', { ...single, min_query_length: z.int() }),
  control('multi_external_select', { ...multiple, min_query_length: z.int() }),
  control('users_select', { ...select, initial_user: z.string() }),
  control('channels_select', { ...select, initial_channel: z.string() }),
  control('conversations_select', {
    ...select,
    initial_conversation: z.string(),
    default_to_current_conversation: flag,
    filter: z.object({}),
  }),
  control('datepicker', { ...select, initial_date: z.iso.date() }),
  control('timepicker', { ...select, initial_time: z.iso.time({ precision: -1 }), timezone: z.string() }),
  control('datetimepicker', { confirm, initial_date_time: z.int() }),
  control('checkboxes', { confirm, initial_options: some(richOption) }).extend({
    options: some(richOption, 10),
  }),
  control('radio_buttons', { confirm, initial_option: richOption }).extend({ options: some(richOption, 10) }),
];
const fields = [
  control('plain_text_input', { ...typed, multiline: flag, min_length: length, max_length: length }),
  control(['email_text_input', 'url_text_input'], typed),
  control('number_input', {
    ...typed,
    initial_value: numeral,
    min_value: numeral,
    max_value: numeral,
  }).extend({
    is_decimal_allowed: z.boolean(),
  }),
];
const buttons = [
  control('button', { value: text(2000), url, style, confirm, accessibility_label: text(75) }).extend({
    text: plain(75),
  }),
  control('overflow', { confirm }).extend({ options: some(option, 5) }),
];
const picture = { image_url: url, alt_text: text(2000) };
const image = shape('image', picture);

const emphasis = z.partialRecord(z.enum(['bold', 'italic', 'strike', 'code']), z.boolean()).optional();
const word = z.string().min(1);
const span = (type: string, more: z.ZodRawShape) => shape(type, { style: emphasis, ...more });
const spans = some(
  oneOf(
    span('text', { text: word }),
    span('link', { url, text: word.optional(), unsafe: flag }),
    span('emoji', { name: word, unicode: word.optional() }),
    span('user', { user_id: word }),
    span('usergroup', { usergroup_id: word }),
    span('channel', { channel_id: word }),
    span('broadcast', { range: z.enum(['here', 'channel', 'everyone']) }),
    span('date', { timestamp: z.int(), format: word, fallback: word.optional(), url: url.optional() }),
  ),
);
const count = z.int().min(0).optional();
const paragraph = shape('rich_text_section', { elements: spans });
const block = (type: string, more: z.ZodRawShape = {}) => shape(type, { block_id: id, ...more });
const richText = block('rich_text', {
  elements: some(
    oneOf(
      paragraph,
      shape(['rich_text_preformatted', 'rich_text_quote'], { elements: spans, border: count }),
      shape('rich_text_list', {
        style: z.enum(['bullet', 'ordered']),
        elements: some(paragraph),
        indent: count,
        offset: count,
        border: count,
      }),
    ),
  ),
});

export const blockShape = oneOf(
  block('section', {
    text: anyText(3000).optional(),
    fields: some(anyText(2000), 10).optional(),
    accessory: oneOf(...buttons, ...pickers, image).optional(),
    expand: flag,
  }),
  block('header', { text: plain(150) }),
  block('divider'),
  block('image', { ...picture, title: plain(2000).optional() }),
  block('context', { elements: some(oneOf(plain(3000), mrkdwn(3000), image), 10) }),
  block('actions', { elements: some(oneOf(...buttons, ...pickers), 25) }),
  block('input', {
    label: plain(2000),
    hint: plain(2000).optional(),
    element: oneOf(...fields, ...pickers),
    optional: flag,
    dispatch_action: flag,
  }),
  block('markdown', { text: text(12_000) }),
  block('table', {
    rows: some(some(oneOf(shape('raw_text', { text: word }), richText), 20), 100),
    column_settings: z.array(z.unknown()).optional(),
  }),
  richText,
);

const view = {
  blocks: z.array(z.unknown()),
  callback_id: id,
  external_id: id,
  private_metadata: z.string().max(3000).optional(),
};
export const viewShapes = {
  home: shape('home', view),
  modal: shape('modal', {
    ...view,
    title: plain(24),
    submit: plain(24).optional(),
    close: plain(24).optional(),
    clear_on_close: flag,
    notify_on_close: flag,
  }),
};

export const shapeViolations = (schema: z.ZodType, value: unknown, name: string): string[] =>
  schema
    .safeParse(value)
    .error?.issues.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`) ?? [];
