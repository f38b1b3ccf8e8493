import { JSONPathEnvironment } from 'json-p3';

/** JSONPath without `match` and `search`, which run a user's regular expression that nothing could interrupt. */
export function jsonPaths(maxRecursionDepth?: number): JSONPathEnvironment {
  const environment = new JSONPathEnvironment({ maxRecursionDepth });
  environment.functionRegister.delete('match');
  environment.functionRegister.delete('search');
  return environment;
}
