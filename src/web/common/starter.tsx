import type { ReactNode } from 'react';
import { useText } from '../lib/text.ts';

const TRIGGERS = ['schedule', 'alert', 'incident_channel'] as const;

/** Who started a run: a person or a program by name, and a trigger as what it is. */
export function Starter({ name, type }: { name: string; type: unknown }): ReactNode {
  const t = useText();
  // A person may accept the run that an incident offers.
  const trigger = !name.includes('@') && TRIGGERS.find((each) => each === type);
  return trigger ? t(`web.starter_${trigger}`, { name }) : name;
}
