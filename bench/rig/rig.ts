import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Figure } from '../figure.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

export type Scenario = (rig: Rig) => Promise<Figure[]>;
export type Rig = ReturnType<typeof createRig>;

/** Holds what a scenario has started, and ends it in reverse order. */
export function createRig(versions: Record<string, string>, profileFolder?: string) {
  const endings: (() => unknown)[] = [];
  return {
    /** Of the programs used, for the report. */
    versions,
    /** Where each bot leaves a CPU profile, if anywhere. */
    profileFolder,
    defer: (ending: () => unknown) => void endings.push(ending),
    folder() {
      const path = mkdtempSync(join(tmpdir(), 'runbook-bench-'));
      endings.push(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
      return path;
    },
    async end() {
      for (let ending = endings.pop(); ending; ending = endings.pop()) await ending();
    },
  };
}
