import { en } from '../text/catalog-en.ts';
import { type Message, type MessageKey, msg } from '../text/message.ts';
import { STEP_SCHEMAS } from './schema/steps.ts';

interface FieldTexts {
  label: Message;
  help: Message;
}

/**
 * `owner` is `runbook`, a step's type, or the field that holds this one, such as `lock`.
 * A text for that owner (`httpConnectionHelp`) wins over the field's usual one (`connectionHelp`).
 */
export function fieldTexts(owner: string, field: string): FieldTexts {
  const names = [`${owner}_${field}`, ...(STEP_SCHEMAS.has(owner) ? [`step_${field}`] : []), field];
  const stem = names.map(camelCase).find((name) => Object.hasOwn(en.fields, `${name}Help`));
  if (!stem) throw new Error(`The locales have no text for the field ${field} of ${owner}.`);
  return { label: msg(`fields.${stem}Label` as MessageKey), help: msg(`fields.${stem}Help` as MessageKey) };
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
