// Plain JavaScript, as it speaks up when the tools that run TypeScript are missing.
try {
  import.meta.resolve('vite');
} catch {
  console.error(
    'runbook-bot is built with its development dependencies, which are not installed. ' +
      'Run "npm ci --include=dev". To drop them afterwards, run "npm prune --omit=dev --ignore-scripts" ' +
      'and start with "node dist/cli.js serve".',
  );
  process.exitCode = 1;
}
