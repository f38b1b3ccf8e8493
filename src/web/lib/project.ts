import { createContext, use } from 'react';
import type { Me } from './queries.ts';

export type Project = Me['projects'][number];

export const ProjectContext = createContext<Project | undefined>(undefined);

/** The project in the address, with the role that the person has in it. */
export function useProject(): Project {
  const project = use(ProjectContext);
  if (!project) throw new Error('Only the pages in app/pages.ts have a project.');
  return project;
}
