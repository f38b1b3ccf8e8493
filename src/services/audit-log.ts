import { Refusal } from '../core/refusal.ts';
import type { AuditEntry, AuditFilter } from '../store/audit.ts';
import { msg } from '../text/message.ts';
import { admit } from './audited.ts';
import { type Caller, type Context, type Page, pageOf } from './context.ts';
import { normalEmail } from './names.ts';

export interface AuditLog {
  /** Newest first. */
  list(caller: Caller, query: AuditFilter & { limit: number; cursor?: string }): Promise<Page<AuditEntry>>;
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
      return pageOf(found, limit, ({ at, id }) => `${at}_${id}`);
    },
  };
}

function positionOf(cursor: string): Pick<AuditEntry, 'at' | 'id'> {
  const [, at, id] = /^(\d{1,15})_(.+)$/.exec(cursor) ?? [];
  if (!id) throw new Refusal('invalid', msg('services.badCursor'));
  return { at: Number(at), id };
}
