import type { Role } from '../../core/actor.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { hasRight } from '../rights.ts';
import { approvedAmong, approvedReach } from './approved.ts';
import type { Neighbourhood } from './graph.ts';

export const PERMISSIONS = ['edit', 'edit_steps', 'duplicate', 'activate', 'open_to_workers'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** What is worth offering to someone. Each change is still judged when it is made. */
export function permissionsOn(
  runbook: RunbookRecord,
  role: Role,
  { callers, graph, connections }: Neighbourhood,
): Permission[] {
  if (!hasRight(role, 'edit')) return [];
  if (hasRight(role, 'administer')) return [...PERMISSIONS];
  const reachesApproved = ({ slug }: RunbookRecord): boolean =>
    approvedReach(graph, slug, connections) !== undefined;
  const usesApproved = approvedAmong(runbook.connections, connections).length > 0;
  const active = [runbook, ...callers].filter(({ status }) => status === 'active');
  const allowed: Record<Permission, boolean> = {
    edit: !runbook.protected,
    edit_steps: !runbook.protected && !usesApproved && !active.some(reachesApproved),
    duplicate: !usesApproved,
    activate: !reachesApproved(runbook),
    open_to_workers: !reachesApproved(runbook),
  };
  return PERMISSIONS.filter((permission) => allowed[permission]);
}
