import type { Role } from '../core/actor.ts';
import type { Channel } from '../core/address.ts';
import { Refusal } from '../core/refusal.ts';
import { slug } from '../definition/schema/values.ts';
import type { Project } from '../store/projects.ts';
import { msg } from '../text/message.ts';
import { admit, attempting, commit, editing } from './audited.ts';
import type { Caller, Context } from './context.ts';
import { parseField } from './names.ts';
import { authorize } from './rights.ts';

export interface ProjectDetail extends Pick<Project, 'name' | 'defaultRole'> {
  channels: Channel[];
}

export interface Projects {
  /** Those in which the caller has a role. */
  list(caller: Caller): Promise<{ name: string; role: Role }[]>;
  get(caller: Caller): Promise<ProjectDetail>;
  /** An admin of the caller's project may; they become the new one's first admin. */
  create(caller: Caller, name: string): Promise<ProjectDetail>;
  setDefaultRole(caller: Caller, role: Project['defaultRole']): Promise<void>;
  bindChannel(caller: Caller, channel: Channel): Promise<void>;
  unbindChannel(caller: Caller, channel: Channel): Promise<void>;
}

export function createProjects(context: Context): Projects {
  const { projects, members } = context;
  const onChannel = (action: string, { service, id }: Channel) =>
    ({ action, target: `${service}:${id}`, right: 'administer' }) as const;

  return {
    async list(caller) {
      if (caller.token || caller.isOutsider)
        return [{ name: caller.project, role: await admit(context, caller, 'projects') }];
      const roles = new Map(
        (await members.membershipsOf(caller.actor.id)).map(({ project, role }) => [project, role]),
      );
      return (await projects.namedOrOpen([...roles.keys()])).flatMap(({ name, defaultRole }) => {
        const role = roles.get(name) ?? defaultRole;
        return role ? [{ name, role }] : [];
      });
    },

    async get(caller) {
      await admit(context, caller, 'project');
      const [project, channels] = await Promise.all([
        projects.get(caller.project),
        projects.channels(caller.project),
      ]);
      return { name: caller.project, defaultRole: project?.defaultRole, channels };
    },

    create(caller, typed) {
      const deed = { action: 'project.create', target: typed };
      return attempting(context, caller, deed, async () => {
        await authorize(context, caller, 'administer');
        if (caller.actor.kind !== 'person') throw new Refusal('forbidden', msg('services.peopleOnly'));
        const name = parseField('name', slug, typed);
        await context.editLock(name, async () => {
          if (await projects.get(name))
            throw new Refusal('conflict', msg('services.projectExists', { name }));
          await commit(context, caller, { ...deed, projects: [caller.project, name] }, async () => {
            // The project comes last, so that none is ever without its admin, or has one from an attempt that broke off.
            for (const { email } of await members.list(name)) await members.remove(name, email);
            await members.put({ project: name, email: caller.actor.id, role: 'admin' });
            await projects.create(name);
          });
        });
        return { name, channels: [] };
      });
    },

    setDefaultRole: (caller, role) =>
      editing(
        context,
        caller,
        { action: 'project.default_role', target: caller.project, right: 'administer' },
        (edit) => edit.commit({ role: role ?? null }, () => projects.setDefaultRole(caller.project, role)),
      ),

    bindChannel: (caller, channel) =>
      editing(context, caller, onChannel('channel.bind', channel), async (edit) => {
        if (/^[#＃]/.test(channel.id)) throw new Refusal('invalid', msg('services.channelByName'));
        const project =
          (await projects.boundTo(channel)) ??
          (await edit.commit({}, () => projects.bind(caller.project, channel)));
        if (project !== caller.project)
          throw new Refusal('conflict', msg('services.channelTaken', { project }));
      }),

    unbindChannel: (caller, channel) =>
      editing(context, caller, onChannel('channel.unbind', channel), async (edit) => {
        if ((await projects.boundTo(channel)) !== caller.project)
          throw new Refusal('not_found', msg('services.channelNotBound'));
        await edit.commit({}, () => projects.unbind(caller.project, channel));
      }),
  };
}
