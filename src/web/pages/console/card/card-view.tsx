import type { AdaptiveCard } from 'adaptivecards';
import { type ReactNode, use, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { JsonObject } from '../../../../core/json.ts';
import styles from './card.module.css';

/** The renderer is the largest part of the page, which can be used before it arrives. */
const renderer = import('./draw.ts');

interface Props {
  /** It is drawn again, and loses what was typed into it, only when this is another object. */
  card: JsonObject;
  busy: boolean;
  onPress(data: unknown): void;
}

export function CardView({ card, busy, onPress }: Props): ReactNode {
  const { drawCard } = use(renderer);
  const host = useRef<HTMLDivElement>(null);
  const drawn = useRef<AdaptiveCard>(undefined);
  const press = useEffectEvent((data: unknown) => busy || onPress(data));
  useLayoutEffect(() => {
    if (host.current) drawn.current = drawCard(host.current, card, drawn.current, press);
  }, [card, drawCard]);
  return <div ref={host} className={styles.card} aria-busy={busy} />;
}
