import { Types } from 'mongoose';
import type { Role } from '../core/actor.ts';
import type { JsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import type { AuditEntry } from '../store/audit.ts';
import { shorten } from '../text/shorten.ts';
import type { Caller, Context } from './context.ts';
import { authorize, type Right, UnknownProject } from './rights.ts';

/** What a caller set out to do, as the audit log names it. */
export interface Deed {
  action: string;
  target: string;
}

export interface Edit {
  role: Role;
  /** Writes the audit entry. An edit that turns out to change nothing leaves it uncalled. */
  record(details?: JsonObject): Promise<void>;
}

const TARGET_LENGTH = 300;

export function record(
  { audit, clock }: Context,
  { actor, surface, project }: Caller,
  { action, target }: Deed,
  outcome: Pick<AuditEntry, 'details' | 'refusal'> = {},
): Promise<void> {
  const id = new Types.ObjectId().toHexString();
  return audit.append({
    id,
    project,
    at: clock(),
    actor,
    surface,
    action,
    target: shorten(target, TARGET_LENGTH),
    ...outcome,
  });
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
      await record(context, caller, deed, { refusal: error.reason });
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
        record: (details) => record(context, caller, deed, { details }),
      }),
    );
  });
}
