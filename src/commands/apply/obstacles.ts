import { formatPath, type Problem } from '../../core/refusal.ts';
import { checkDefinition } from '../../definition/check.ts';
import { joined } from '../../definition/listed.ts';
import type { Definitions } from '../../definition/schema/definition.ts';
import { hasRight } from '../../services/rights.ts';
import { approvedReach, reasonForAdmin } from '../../services/runbooks/approved.ts';
import { missingFrom } from '../../services/runbooks/graph.ts';
import { type Message, msg } from '../../text/message.ts';
import { callersOf, definitionsOf, type Project, type ProjectRunbook } from './project.ts';

/** Why the server would refuse to save this runbook in the project as it stands. */
export function saveObstacles(project: Project, next: ProjectRunbook): Problem[] {
  const refusal = editRefusal(project) ?? adminRefusal(project, next);
  if (refusal) return [{ path: [], message: refusal }];
  if (project.runbooks.get(next.slug)?.status === 'active' && next.parsed.steps.length === 0)
    return [{ path: ['steps'], message: msg('services.needsSteps') }];
  const before = definitionsOf(project);
  return [...problemsOf(project, next, before), ...brokenCallers(project, next, before)];
}

/** Why it would refuse to activate it, once it is saved. */
export function activationObstacles(project: Project, next: ProjectRunbook): Problem[] {
  const { slug } = next;
  const graph = new Map(project.runbooks).set(slug, next);
  const connection = project.role !== 'admin' && approvedReach(graph, slug, project.connections);
  const missing = missingFrom(graph, slug, project.connections);
  const refusal =
    editRefusal(project) ||
    (connection && msg('services.approvedReach', { slug, connection })) ||
    (missing.length > 0 && msg('services.reachesMissing', { slug, names: joined(missing) }));
  return refusal ? [{ path: [], message: refusal }] : [];
}

export function editRefusal({ role }: Project): Message | undefined {
  return hasRight(role, 'edit')
    ? undefined
    : msg('services.mayNot_edit', { role: msg(`engine.role_${role}`) });
}

function adminRefusal(
  { role, runbooks, connections }: Project,
  { slug, parsed }: ProjectRunbook,
): Message | undefined {
  if (role === 'admin') return undefined;
  const current = runbooks.get(slug);
  if (current?.protected) return msg('services.protected', { slug });
  return reasonForAdmin({ slug, before: current?.parsed, after: parsed, graph: runbooks, connections });
}

function brokenCallers(project: Project, { slug, parsed }: ProjectRunbook, before: Definitions): Problem[] {
  const callers = callersOf(project, slug).filter(({ status }) => status === 'active');
  return callers.flatMap((caller) => {
    const known = new Set(problemsOf(project, caller, before).map((problem) => JSON.stringify(problem)));
    return problemsOf(project, caller, { ...before, [slug]: parsed })
      .filter((problem) => !known.has(JSON.stringify(problem)))
      .map(({ path, message }) => ({
        path: [],
        message: msg('services.breaks', { slug: caller.slug, place: formatPath(path), problem: message }),
      }));
  });
}

function problemsOf(
  { connections, maxCommandTimeoutSeconds }: Project,
  { slug, definition }: ProjectRunbook,
  runbooks: Definitions,
): Problem[] {
  return checkDefinition(definition, { slug, connections, runbooks, maxCommandTimeoutSeconds }).problems;
}
