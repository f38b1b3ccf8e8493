/** Times are in seconds. */
export const LIMITS = {
  fileBytes: 1024 * 1024,
  /** Words, signs and spaces in one file. */
  tokens: 200_000,
  /** Scalars, lists and maps in one definition. */
  values: 20_000,
  nesting: 64,
  inputs: 100,
  tests: 100,
  /** Of those listed at once. */
  problems: 200,
  inputBytes: 256 * 1024,
  patternLength: 1000,
  patternParts: 2500,
  /** A pattern's parts times the characters that it is matched against. */
  patternWork: 10_000_000,
  scriptBytes: 40 * 1024,
  slugLength: 80,
  nameLength: 255,
  descriptionLength: 4000,
  knowledgeLength: 20_000,
  tags: 50,
  tagLength: 64,
  steps: 100,
  stepNameLength: 64,
  estimatedTime: 86_400,
  starts: 10,
  /** As many as one step in a loop can have. */
  retries: 199,
  timeout: 300,
  shortestCommandTimeout: 30,
  wait: 300,
  shortestPollInterval: 5,
  longestPollInterval: 900,
  pollTime: 86_400,
  polls: 5000,
  loopAttempts: 10,
  items: 100,
  innerExecutions: 200,
  branches: 10,
  callDepth: 3,
  calledRuns: 50,
  childRuns: 200,
  declaredActions: 16,
  declaredServices: 12,
  messageLength: 10_000,
  /** Of one step's output, one `set` or one list of items. */
  valueBytes: 2 * 1024 * 1024,
  /** Of all the outputs and variables that a run holds at one time. */
  liveBytes: 8 * 1024 * 1024,
} as const;
