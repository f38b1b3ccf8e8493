import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';

/** For a list in order of time, where the id settles ties. */
export function cursorAt(at: number, id: string): string {
  return `${at}_${id}`;
}

export function positionOf(cursor: string): { at: number; id: string } {
  const [, at, id] = /^(\d{1,15})_(.+)$/.exec(cursor) ?? [];
  if (!id) throw new Refusal('invalid', msg('services.badCursor'));
  return { at: Number(at), id };
}
