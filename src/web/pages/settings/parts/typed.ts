import { ApiError } from '../../../lib/api.ts';
import { text } from '../../../lib/text.ts';

export function refuseField(path: string, message: string): never {
  throw new ApiError(422, message, [{ path, message }]);
}

export function required(field: string, typed: string): string {
  return typed.trim() || refuseField(field, text('settingsPage.required'));
}

/** Saving under a name that is taken would replace what has it. */
export function newName(typed: string, existing: readonly { name: string }[]): string {
  const name = required('name', typed);
  if (existing.some((other) => other.name === name)) refuseField('name', text('settingsPage.nameTaken'));
  return name;
}

export function optional(typed: string): string | undefined {
  return typed.trim() || undefined;
}

/** One a line, or with commas. */
export function listed(typed: string): string[] {
  return typed.split(/[\n,、，]/).flatMap((item) => optional(item) ?? []);
}
