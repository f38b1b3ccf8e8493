import { path } from './api.ts';

/** `/runbooks/new` is the editor, so a runbook of that slug is reached by naming its tab. */
export function runbookLink(slug: string, tab = 'overview'): string {
  return tab === 'overview' && slug !== 'new' ? path`/runbooks/${slug}` : path`/runbooks/${slug}/${tab}`;
}

export function editorLink(slug: string): string {
  return path`/runbooks/${slug}/edit`;
}

export function runLink(id: string): string {
  return path`/runs/${id}`;
}

export function triggerLink(name: string): string {
  return path`/settings/triggers/${name}`;
}
