import type { Actions } from '../actions/action.ts';
import { createAwsClients } from '../actions/aws/clients.ts';
import { createAwsAction } from '../actions/aws/index.ts';
import { createHttpAction } from '../actions/http/index.ts';
import { createSsmAction } from '../actions/ssm/index.ts';
import { createAwsBudget } from '../store/aws-budget.ts';
import type { Base } from './parts.ts';

export function wireActions({ settings, database, clock, onStop }: Base): Actions {
  const http = createHttpAction({ allowedOrigins: settings.httpAllow });
  onStop(http.close);
  const clients = createAwsClients();
  onStop(clients.close);
  return {
    http: http.perform,
    aws: createAwsAction({ clients, budget: createAwsBudget(database, clock) }),
    ssm: createSsmAction({ clients, clock }),
  };
}
