import { type ReactNode, useEffect, useState } from 'react';
import styles from './parts.module.css';

const SHOWN_MS = 5000;
const listeners = new Set<(news: { text: string }) => void>();

/** Says for a moment that something worked. A failure belongs beside its cause, where it stays. */
export function toast(text: string): void {
  for (const listener of listeners) listener({ text });
}

export function Toasts(): ReactNode {
  const [news, setNews] = useState<{ text: string }>();
  useEffect(() => {
    listeners.add(setNews);
    return () => void listeners.delete(setNews);
  }, []);
  useEffect(() => {
    const timer = news && setTimeout(() => setNews(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return (
    <div aria-live="polite" className={styles.toasts}>
      {news && <p>{news.text}</p>}
    </div>
  );
}
