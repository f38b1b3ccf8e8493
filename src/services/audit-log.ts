import { Refusal } from '../core/refusal.ts';
import type { AuditEntry } from '../store/audit.ts';
import { msg } from '../text/message.ts';
import { admit } from './audited.ts';
import { type Caller, type Context, type Page, pageOf } from './context.ts';

export type { AuditEntry };

export interface AuditLog {
  /** Newest first. */
  list(caller: Caller, paging: { limit: number; cursor?: string }): Promise<Page<AuditEntry>>;
}

export function createAuditLog(context: Context): AuditLog {
  return {
    async list(caller, { limit, cursor }) {
      await admit(context, caller, 'audit', 'administer');
      const found = await context.audit.list(
        caller.project,
        limit + 1,
        cursor ? positionOf(cursor) : undefined,
      );
      return pageOf(found, limit, ({ at, id }) => `${at}_${id}`);
    },
  };
}

function positionOf(cursor: string): Pick<AuditEntry, 'at' | 'id'> {
  const [, at, id] = /^(\d{1,15})_(.+)$/.exec(cursor) ?? [];
  if (!id) throw new Refusal('invalid', msg('services.badCursor'));
  return { at: Number(at), id };
}
