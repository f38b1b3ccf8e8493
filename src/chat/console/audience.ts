import type { Locale } from '../../text/translate.ts';

/** A member, looking at one project's console. */
export interface Viewer {
  project: string;
  email: string;
  locale: Locale;
}

/** A project's name is the audience of its channel, and never has this in it. */
const PRIVATE = '@';

/** A private message names no project, so it shows in each of the person's consoles. */
export function directTo(email: string): string {
  return PRIVATE + email;
}

export function repliesTo({ project, email }: Viewer): string {
  return project + directTo(email);
}

export function audiencesOf(viewer: Viewer): string[] {
  return [viewer.project, directTo(viewer.email), repliesTo(viewer)];
}

export function isPrivate(audience: string): boolean {
  return audience.includes(PRIVATE);
}
