import { httpStep } from '../../../src/definition/schema/action-steps.ts';
import { connection } from '../../../src/definition/schema/connection.ts';

export const stepOf = (fields) => httpStep.parse({ name: 'call', type: 'http', ...fields });

export const connectionOf = (fields): any => connection.parse({ type: 'http', ...fields });
