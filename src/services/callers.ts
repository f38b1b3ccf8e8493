import type { Role, Surface } from '../core/actor.ts';
import type { Channel } from '../core/address.ts';
import { normalSlug } from '../definition/slug.ts';
import { admit } from './audited.ts';
import { type Caller, type Context, DEFAULT_PROJECT } from './context.ts';
import { normalEmail } from './names.ts';
import { type Right, rightsOf } from './rights.ts';

interface Standing {
  role: Role;
  rights: Right[];
}

export interface Callers {
  /**
   * In the channel's project, else the person's only one, else the default. Without an address, `id`
   * names them in the audit log. A stranger gets a caller too: every service refuses it, and says whom to ask.
   */
  identify(person: { email?: string; id: string; channel?: Channel }, surface: Surface): Promise<Caller>;
  /** The same caller in the project of a run, for a button that was pressed away from its channel. */
  atRun(caller: Caller, runId: string): Promise<Caller>;
  /** What the caller may do in their project. */
  whoami(caller: Caller): Promise<Standing>;
}

export function createCallers(context: Context): Callers {
  const { projects, members, runList } = context;
  return {
    async identify({ email: typed, id, channel }, surface) {
      const email = typed && normalEmail(typed);
      const [bound, memberships] = await Promise.all([
        // The console has one channel for each project, under that project's name.
        channel && (channel.service === 'console' ? channel.id : projects.boundTo(channel)),
        email ? members.membershipsOf(email) : [],
      ]);
      const only = memberships.length === 1 ? memberships[0]?.project : undefined;
      const project = bound ?? only ?? DEFAULT_PROJECT;
      return { actor: { kind: 'person', id: email || id }, surface, project, isOutsider: !email };
    },
    atRun: async (caller, runId) => ({
      ...caller,
      project: (await runList.projectOf(runId)) ?? caller.project,
    }),
    async whoami(caller) {
      const role = await admit(context, caller, 'role');
      return { role, rights: rightsOf(caller, role) };
    },
  };
}

/** Reads `slug` or `project/slug`, and gives the caller in that project. */
export function locateRunbook(caller: Caller, typed: string): { caller: Caller; slug: string } {
  const name = normalSlug(typed);
  const slash = name.indexOf('/');
  if (slash < 1) return { caller, slug: name };
  return { caller: { ...caller, project: name.slice(0, slash) }, slug: name.slice(slash + 1) };
}
