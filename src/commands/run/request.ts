import { quoted } from '../../definition/listed.ts';
import { normalSlug } from '../../definition/slug.ts';
import { msg } from '../../text/message.ts';
import type { ServerOptions } from '../client.ts';
import { EXIT, Failure } from '../exit.ts';

export interface RequestOptions extends ServerOptions {
  live?: boolean;
  test?: boolean;
  key?: string;
}

interface RunRequest {
  project?: string;
  slug: string;
  body: { mode: 'live' | 'test'; inputs: Record<string, string> };
}

/** What the command line asks for. A mistake in it is found before the server is called. */
export function requestOf(
  typed: string,
  assignments: readonly string[],
  options: RequestOptions,
): RunRequest {
  if (!options.live === !options.test) throw new Failure(EXIT.usage, msg('cli.liveOrTest'));
  if (options.key === '') throw new Failure(EXIT.usage, msg('cli.emptyKey'));
  return {
    ...locate(typed, options),
    body: { mode: options.live ? 'live' : 'test', inputs: inputsOf(assignments) },
  };
}

/** Reads `slug` or `project/slug`. */
function locate(typed: string, options: ServerOptions): { slug: string; project?: string } {
  const [, project, slug] = /^(?:([^/]+)\/)?([^/.][^/]*)$/.exec(normalSlug(typed)) ?? [];
  if (!slug || /\.(ya?ml|json)$/.test(slug))
    throw new Failure(EXIT.usage, msg('cli.notSlug', { written: quoted(typed) }));
  if (project && options.project && project !== normalSlug(options.project))
    throw new Failure(EXIT.usage, msg('cli.twoProjects', { project, other: quoted(options.project) }));
  return { slug, project: project ?? options.project };
}

function inputsOf(assignments: readonly string[]): Record<string, string> {
  const inputs = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new Failure(EXIT.usage, msg('cli.notAssignment', { written: quoted(assignment) }));
    if (inputs.has(name)) throw new Failure(EXIT.usage, msg('cli.givenTwice', { name: quoted(name) }));
    inputs.set(name, value);
  }
  return Object.fromEntries(inputs);
}
