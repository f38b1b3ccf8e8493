import type { Route } from '../route.ts';
import { AGENT_ROUTES } from './agents.ts';
import { CONNECTION_ROUTES } from './connections.ts';
import { INBOX_ROUTES } from './inbox.ts';
import { PEOPLE_ROUTES } from './people.ts';
import { PROJECT_ROUTES } from './projects.ts';
import { RUNBOOK_ROUTES } from './runbooks.ts';
import { RUN_ROUTES } from './runs.ts';
import { TRIGGER_ROUTES } from './triggers.ts';

export const ROUTES: readonly Route[] = [
  ...RUN_ROUTES,
  ...RUNBOOK_ROUTES,
  ...PEOPLE_ROUTES,
  ...INBOX_ROUTES,
  ...CONNECTION_ROUTES,
  ...TRIGGER_ROUTES,
  ...AGENT_ROUTES,
  ...PROJECT_ROUTES,
];
