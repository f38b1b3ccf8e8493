const DURATION = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?$/;

/** The seconds in `45s`, `5m`, `1h30m`, `2d` or a plain number; undefined for anything else. */
export function parseDuration(written: string | number): number | undefined {
  if (typeof written === 'number') return written >= 0 && Number.isFinite(written) ? written : undefined;
  const text = written
    .toLowerCase()
    .replace(/(?<=[dhms])\s+|\s+(?=[dhms])/g, '')
    .trim();
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  const match = text ? DURATION.exec(text) : null;
  if (!match) return undefined;
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = match;
  return Number(days) * 86_400 + Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}
