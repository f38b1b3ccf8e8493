import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { blockShape, shapeViolations, viewShapes } from './block-shapes.ts';
import { optionsOf } from './reading.ts';
import { objectsIn, repeated } from './service.ts';

export type Surface = 'message' | 'modal' | 'home';

/** Slack documents no total; these are just under the smallest sizes at which refusals were reported. */
const MESSAGE_TOTAL = { json: 13_000, text: 11_000 };

/** Why Slack would refuse these blocks, or let text in them ping people. Empty when they are fine. */
export function blockKitViolations(blocks: any, surface: Surface): string[] {
  const list = z.array(blockShape).max(surface === 'message' ? 50 : 100);
  const misshapen = shapeViolations(list, blocks, 'blocks');
  if (misshapen.length > 0) return misshapen;
  const all = objectsIn(blocks);
  const ofType = (type: string) => blocks.filter((block: any) => block.type === type).length;
  return [
    ...repeated(blocks.map((block: any) => block.block_id)).map((id) => `block_id ${id} is used twice`),
    ...blocks
      .flatMap((block: any) => repeated(objectsIn(block).map((each) => each.action_id)))
      .map((id: string) => `action_id ${id} is used twice in a block`),
    ...all.flatMap(elementViolations),
    all.filter((each) => each.focus_on_load).length > 1 && 'only one element may have focus_on_load',
    ofType('table') > 1 && 'a message holds one table',
    surface !== 'message' &&
      ofType('table') + ofType('markdown') > 0 &&
      `a ${surface} takes no table or markdown`,
    surface === 'message' && tooLong(blocks) && 'msg_blocks_too_long: the blocks are too long in total',
    surface !== 'modal' &&
      all.some((each) => /^(number|email_text|url_text)_input$/.test(each.type)) &&
      'number, e-mail and URL inputs are for modals only',
  ].filter((each) => each !== false);
}

function tooLong(blocks: unknown): boolean {
  const texts = objectsIn(blocks).map((each) => (typeof each.text === 'string' ? each.text : ''));
  return JSON.stringify(blocks).length > MESSAGE_TOTAL.json || texts.join('').length > MESSAGE_TOTAL.text;
}

function elementViolations(element: any): (string | false)[] {
  const { type } = element;
  if (!type) return [];
  const options = optionsOf(element);
  const initial = element.initial_options ?? (element.initial_option ? [element.initial_option] : []);
  return [
    type === 'section' && !element.text && !element.fields && 'a section needs text or fields',
    type === 'mrkdwn' &&
      !element.verbatim &&
      `mrkdwn without verbatim can ping: ${element.text.slice(0, 60)}`,
    type.endsWith('static_select') &&
      !element.options === !element.option_groups &&
      'a select needs either options or option_groups',
    repeated(options.map((option) => option.value)).length > 0 && `two options of a ${type} share a value`,
    options.length > 0 &&
      initial.some((chosen: any) => !options.some((option) => isDeepStrictEqual(option, chosen))) &&
      `an initial option of a ${type} is not among its options`,
  ];
}

/** The same for a whole modal or home tab. */
export function viewViolations(view: any, surface: 'modal' | 'home'): string[] {
  const misshapen = shapeViolations(viewShapes[surface], view, 'view');
  if (misshapen.length > 0) return misshapen;
  const hasInputs = view.blocks.some((block: any) => block?.type === 'input');
  return [
    ...blockKitViolations(view.blocks, surface),
    surface === 'modal' && hasInputs && !view.submit && 'a modal with inputs needs submit',
    Buffer.byteLength(JSON.stringify(view)) > 250_000 && 'the view is larger than 250 kB',
  ].filter((each) => each !== false);
}
