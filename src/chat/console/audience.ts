import type { Locale } from '../../text/translate.ts';

/** A member, looking at one project's console. */
export interface Viewer {
  project: string;
  email: string;
  locale: Locale;
}

/** A project's name is the audience of its channel, and never has this in it. */
const PRIVATE = '@';

/** The publisher's private messages. Like all else, they show only in their own project's console. */
export function directTo(project: string, email: string): string {
  return PRIVATE + project + PRIVATE + email;
}

export function repliesTo({ project, email }: Viewer): string {
  return project + PRIVATE + email;
}

export function audiencesOf(viewer: Viewer): string[] {
  return [viewer.project, directTo(viewer.project, viewer.email), repliesTo(viewer)];
}

export function isPrivate(audience: string): boolean {
  return audience.includes(PRIVATE);
}
