import { createContext, use } from 'react';
import { path } from './api.ts';
import type { Me } from './queries.ts';

export type Project = Me['projects'][number];

export const ProjectContext = createContext<Project | undefined>(undefined);

/** The project in the address, with the role that the person has in it. */
export function useProject(): Project {
  const project = use(ProjectContext);
  if (!project) throw new Error('Only the pages in app/pages.ts have a project.');
  return project;
}

/** Where the project's calls are, without a trailing slash. */
export function useProjectApi(): string {
  return path`/api/v1/projects/${useProject().name}`;
}

/** Whether the person's role allows it. A runbook or a run may allow less, and then says so itself. */
export function useRight(right: Project['rights'][number]): boolean {
  return useProject().rights.includes(right);
}
