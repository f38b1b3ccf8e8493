import { describe } from 'vitest';
import type { Stage } from '../stage.ts';
import { deciding } from './deciding.ts';
import { recovering } from './recovering.ts';
import { starting } from './starting.ts';
import { words } from './words.ts';

/** What must hold on every surface. No story knows which one it is on. */
export function journeys(stage: Stage) {
  for (const [name, stories] of Object.entries({ starting, deciding, recovering, words }))
    describe(name, () => stories(stage));
}
