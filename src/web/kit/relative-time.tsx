import { type ReactNode, useEffect, useState } from 'react';
import { fullTime, relativeTime } from '../lib/format.ts';
import { language } from '../lib/text.ts';

const REFRESH_MS = 30_000;

/** `time` is ISO text, as the API gives it. */
export function RelativeTime({ time }: { time: string }): ReactNode {
  language.use();
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={time} title={fullTime(time)}>
      {relativeTime(Date.parse(time), Date.now())}
    </time>
  );
}
