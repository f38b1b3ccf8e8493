import { threadOf } from './chat-methods.ts';
import { BOT, SlackError, type Workspace, writableChannel } from './workspace.ts';

export function fileMethods(workspace: Workspace) {
  return {
    'files.getUploadURLExternal'(args: any) {
      const file = { id: workspace.nextId('F'), name: args.filename, length: Number(args.length) };
      if (!file.name || !(file.length > 0))
        throw new SlackError('invalid_arguments', 'needs a name and a length');
      workspace.files.set(file.id, file);
      return { file_id: file.id, upload_url: `${workspace.url}/upload/${file.id}` };
    },
    'files.completeUploadExternal'(args: any) {
      const channel = args.channel_id && writableChannel(workspace, args.channel_id).id;
      const thread_ts = threadOf(workspace, channel, args.thread_ts);
      for (const { id, title } of args.files) {
        const file = workspace.files.get(id);
        if (!file?.content || file.completed)
          throw new SlackError('file_not_found', `${id} is not a fresh upload`);
        Object.assign(file, { title, channel, thread_ts, completed: true });
      }
      if (channel) workspace.add({ channel, thread_ts, user: BOT.userId, text: args.initial_comment ?? '' });
      return { files: args.files };
    },
  };
}

/** Takes a file's bytes, bare or as the one part of a multipart form. */
export function upload(workspace: Workspace, id: string, contentType: string, body: Buffer): void {
  const file = workspace.files.get(id);
  const bytes = contentType.startsWith('multipart/')
    ? body.subarray(body.indexOf('\r\n\r\n') + 4, body.lastIndexOf('\r\n--'))
    : body;
  if (file?.length !== bytes.length) throw new SlackError('invalid_upload', 'not the length announced');
  file.content = bytes.toString();
}
