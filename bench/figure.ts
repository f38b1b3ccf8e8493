export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** Left out of a figure that only explains another. */
  target?: { under: number } | { atMost: number } | { atLeast: number };
}

export const figure = (name: string, value: number, unit: string, target?: Figure['target']): Figure => ({
  name,
  value,
  unit,
  target,
});

export function isMet({ value, target }: Figure): boolean | undefined {
  if (!target) return undefined;
  if ('under' in target) return value < target.under;
  return 'atMost' in target ? value <= target.atMost : value >= target.atLeast;
}

/** By nearest rank, so it is always a value that was measured. */
export function percentile(samples: readonly number[], percent: number): number {
  if (samples.length === 0) throw new Error('Nothing was measured.');
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1]!;
}

export const median = (samples: readonly number[]): number => percentile(samples, 50);
