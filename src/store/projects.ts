import { Schema } from 'mongoose';
import type { Channel } from '../core/address.ts';
import type { Database } from './database.ts';

export interface Project {
  name: string;
  /** The role of everyone in the workspace who is not a member. */
  defaultRole?: 'viewer' | 'worker';
  /** The addresses that the settings have made admins, each once. */
  appointed: string[];
}

export interface ProjectStore {
  get(name: string): Promise<Project | undefined>;
  /** These projects, and those that have a default role. */
  namedOrOpen(names: string[]): Promise<Project[]>;
  /** Leaves one that exists as it is. */
  create(name: string): Promise<void>;
  setDefaultRole(name: string, role: Project['defaultRole']): Promise<void>;
  noteAppointed(name: string, email: string): Promise<void>;
  boundTo(channel: Channel): Promise<string | undefined>;
  /** Gives the project that has the channel: another, if that one had it first. */
  bind(project: string, channel: Channel): Promise<string>;
  unbind(project: string, channel: Channel): Promise<void>;
  channels(project: string): Promise<Channel[]>;
}

type ProjectDocument = Omit<Project, 'name'> & { _id: string };

const projectSchema = new Schema<ProjectDocument>(
  { _id: String, defaultRole: String, appointed: [String] },
  { collection: 'projects', versionKey: false },
);
const bindingSchema = new Schema<{
  _id: string;
  project: string;
  service: Channel['service'];
  channel: string;
}>(
  { _id: String, project: String, service: String, channel: String },
  { collection: 'channel_bindings', versionKey: false },
);

export function createProjectStore({ connection }: Database): ProjectStore {
  const Projects = connection.model('Project', projectSchema);
  const Bindings = connection.model('ChannelBinding', bindingSchema);
  const projectOf = ({ _id, ...rest }: ProjectDocument): Project => ({ name: _id, ...rest });
  const keyOf = ({ service, id }: Channel): string => `${service}:${id}`;

  return {
    async get(name) {
      const document = await Projects.findById(name).lean();
      return document ? projectOf(document) : undefined;
    },
    async namedOrOpen(names) {
      const filter = { $or: [{ _id: { $in: names } }, { defaultRole: { $exists: true } }] };
      return (await Projects.find(filter).sort('_id').lean()).map(projectOf);
    },
    async create(_id) {
      await Projects.updateOne({ _id }, { $setOnInsert: { appointed: [] } }, { upsert: true });
    },
    async setDefaultRole(_id, defaultRole) {
      await Projects.updateOne({ _id }, defaultRole ? { defaultRole } : { $unset: { defaultRole: 1 } });
    },
    async noteAppointed(_id, email) {
      await Projects.updateOne({ _id }, { $addToSet: { appointed: email } });
    },
    boundTo: async (channel) => (await Bindings.findById(keyOf(channel)).lean())?.project,
    async bind(project, channel) {
      const $setOnInsert = { project, service: channel.service, channel: channel.id };
      const before = await Bindings.findByIdAndUpdate(
        keyOf(channel),
        { $setOnInsert },
        { upsert: true },
      ).lean();
      return before?.project ?? project;
    },
    async unbind(project, channel) {
      await Bindings.deleteOne({ _id: keyOf(channel), project });
    },
    async channels(project) {
      const bindings = await Bindings.find({ project }).sort('_id').lean();
      return bindings.map(({ service, channel }) => ({ service, id: channel }));
    },
  };
}
