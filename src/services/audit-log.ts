import type { Refusal } from '../core/refusal.ts';
import type { AuditEntry, AuditFilter } from '../store/audit.ts';
import { admit, attempting } from './audited.ts';
import { type Caller, type Context, type Page, pageOf } from './context.ts';
import { cursorAt, positionOf } from './cursor.ts';
import { normalEmail } from './names.ts';
import { authorize } from './rights.ts';

export interface AuditLog {
  /** Newest first. */
  list(caller: Caller, query: AuditFilter & { limit: number; cursor?: string }): Promise<Page<AuditEntry>>;
  /** Refuses, on the record, a request for a change that could not be read as any deed. */
  turnAway(caller: Caller, request: string, refusal: Refusal): Promise<never>;
}

export function createAuditLog(context: Context): AuditLog {
  return {
    async list(caller, { limit, cursor, actor, ...filter }) {
      await admit(context, caller, 'audit', 'administer');
      const found = await context.audit.list(
        caller.project,
        { ...filter, actor: actor?.includes('@') ? normalEmail(actor) : actor },
        limit + 1,
        cursor ? positionOf(cursor) : undefined,
      );
      return pageOf(found, limit, ({ at, id }) => cursorAt(at, id));
    },

    turnAway: (caller, target, refusal) =>
      attempting(context, caller, { action: 'request', target }, async () => {
        await authorize(context, caller, 'see');
        throw refusal;
      }),
  };
}
