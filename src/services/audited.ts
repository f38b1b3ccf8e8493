import { Types } from 'mongoose';
import type { Role } from '../core/actor.ts';
import type { JsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { shorten } from '../text/shorten.ts';
import type { Caller, Context } from './context.ts';
import { authorize, type Right, UnknownProject } from './rights.ts';

/** What a caller set out to do, as the audit log names it. */
export interface Deed {
  action: string;
  target: string;
}

export interface Done extends Deed {
  details?: JsonObject;
  /** For a deed that is done again after a crash: it gets one entry. */
  id?: string;
  /** Those whose logs it goes into. Left out: the caller's. */
  projects?: readonly string[];
}

export interface Edit {
  role: Role;
  /** `commit`, for this deed. An edit that turns out to change nothing leaves it uncalled. */
  commit<Result>(details: JsonObject, write: () => Promise<Result>): Promise<Result>;
}

const TARGET_LENGTH = 300;

/**
 * Makes a change, after its audit entry is durable. Without transactions one of the two must come first: this
 * way a crash can leave an entry without its change, but never a change without its entry. So whatever can
 * refuse the deed comes before this call.
 */
export async function commit<Result>(
  context: Context,
  caller: Caller,
  done: Done,
  write: () => Promise<Result>,
): Promise<Result> {
  await record(context, caller, done);
  try {
    return await write();
  } catch (error) {
    if (!(error instanceof Refusal)) {
      const failed = { action: done.action, target: done.target, projects: done.projects };
      // The write's own error matters more than this one's.
      await Promise.allSettled([record(context, caller, failed, msg('services.writeFailed'))]);
    }
    throw error;
  }
}

async function record(
  { audit, clock }: Context,
  { actor, surface, project }: Caller,
  { id, action, target, details, projects = [project] }: Done,
  refusal?: Message,
): Promise<void> {
  const entry = {
    at: clock(),
    actor,
    surface,
    action,
    target: shorten(target, TARGET_LENGTH),
    details,
    refusal,
  };
  await Promise.all(
    projects.map((project) =>
      audit.append({ ...entry, project, id: id ?? new Types.ObjectId().toHexString() }),
    ),
  );
}

/** Writes any refusal of `work` to the audit log. */
export async function attempting<Result>(
  context: Context,
  caller: Caller,
  deed: Deed,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal && !(error instanceof UnknownProject)) {
      await record(context, caller, deed, error.reason);
    }
    throw error;
  }
}

/** Admits a caller who only reads, and gives their role. */
export function admit(context: Context, caller: Caller, target: string, right: Right = 'see'): Promise<Role> {
  return attempting(context, caller, { action: 'read', target }, () => authorize(context, caller, right));
}

/** Changes something in a project: with the right to, one edit at a time, and on the record. */
export function editing<Result>(
  context: Context,
  caller: Caller,
  deed: Deed & { right: Right },
  work: (edit: Edit) => Promise<Result>,
): Promise<Result> {
  return attempting(context, caller, deed, async () => {
    // Before the lock, so that no stranger holds it up; and within, as the edit ahead may take the role away.
    await authorize(context, caller, deed.right);
    return context.editLock(caller.project, async () =>
      work({
        role: await authorize(context, caller, deed.right),
        commit: (details, write) => commit(context, caller, { ...deed, details }, write),
      }),
    );
  });
}
