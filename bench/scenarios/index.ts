import type { Scenario } from '../rig/rig.ts';
import { alerts } from './alerts.ts';
import { apply } from './apply.ts';
import { burst } from './burst.ts';
import { history } from './history.ts';
import { pages } from './pages.ts';
import { peer } from './peer.ts';
import { slack } from './slack.ts';
import { start } from './start.ts';
import { steps } from './steps.ts';
import { validate } from './validate.ts';
import { waiting } from './waiting.ts';

export const SCENARIOS: Record<string, Scenario> = {
  start,
  steps,
  peer,
  history,
  waiting,
  burst,
  slack,
  alerts,
  pages,
  validate,
  apply,
};
