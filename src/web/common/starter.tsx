import type { ReactNode } from 'react';
import type { RunRowJson } from '../../api/wire.ts';
import { useText } from '../lib/text.ts';

/** Who started a run: a person or a program by name, and a trigger as what it is. */
export function Starter({ run }: { run: RunRowJson }): ReactNode {
  const t = useText();
  const { started_by: name, started_by_trigger: type } = run;
  return type ? t(`web.starter_${type}`, { name }) : name;
}
