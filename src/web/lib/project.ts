import { createContext, use } from 'react';
import { path } from './api.ts';
import type { Me } from './queries.ts';

export type Project = Me['projects'][number];

/** Who is signed in, and the project in the address. */
interface Visit {
  me: Me;
  project: Project;
}

export const VisitContext = createContext<Visit | undefined>(undefined);

function useVisit(): Visit {
  const visit = use(VisitContext);
  if (!visit) throw new Error('Only the pages in app/pages.ts have a project.');
  return visit;
}

export function useMe(): Me {
  return useVisit().me;
}

/** With the role that the person has in it. */
export function useProject(): Project {
  return useVisit().project;
}

/** Where the project's calls are, without a trailing slash. */
export function useProjectApi(): string {
  return path`/api/v1/projects/${useProject().name}`;
}

/** Whether the person's role allows it. A runbook or a run may allow less, and then says so itself. */
export function useRight(right: Project['rights'][number]): boolean {
  return useProject().rights.includes(right);
}
