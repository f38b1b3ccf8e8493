import type { Messages } from '../../core/console-messages.ts';
import { audiencesOf, type Viewer } from './audience.ts';
import { present } from './content.ts';
import type { Changes, History } from './wire.ts';

const PAGE_LENGTH = 20;

export async function readHistory(messages: Messages, viewer: Viewer, before?: string): Promise<History> {
  const audiences = audiencesOf(viewer);
  // Read first, so that whatever is written meanwhile arrives as a change.
  const position = await messages.position();
  const found = await messages.page(audiences, before, PAGE_LENGTH + 1);
  const page = found.slice(0, PAGE_LENGTH);
  const replies = await messages.replies(
    audiences,
    page.map(({ id }) => id),
  );
  const rows = new Map([...page, ...replies].map((row) => [row.id, row]));
  return {
    messages: [...rows.values()].map((row) => present(row, viewer.locale)),
    before: found.length > PAGE_LENGTH ? page.at(-1)?.id : undefined,
    position,
  };
}

export async function readChanges(messages: Messages, viewer: Viewer, after: number): Promise<Changes> {
  const changes = await messages.changes(audiencesOf(viewer), after);
  if (!changes) return { stale: true };
  return { messages: changes.rows.map((row) => present(row, viewer.locale)), position: changes.position };
}
