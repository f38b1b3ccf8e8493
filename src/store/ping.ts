import { within } from '../core/within.ts';
import type { Database } from './database.ts';

const PATIENCE_MS = 2000;

export async function isAnswering({ db }: Database): Promise<boolean> {
  return (await ifPrompt(db.command({ ping: 1 }))) !== undefined;
}

/** Undefined if the read fails or is slow. In an outage the driver waits 30 s, and it ignores `timeoutMS`. */
export function ifPrompt<Result>(read: Promise<Result>): Promise<Result | undefined> {
  return within(
    PATIENCE_MS,
    read.catch(() => undefined),
  );
}
