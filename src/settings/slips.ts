import { type Message, msg } from '../text/message.ts';
import { nearest } from '../text/nearest.ts';
import { SETTING_NAMES } from './schema.ts';

/** `${NAME}`, `$(command)` and `$HOME/path`. */
const UNEXPANDED = /\$\{[A-Z_]\w*[}:]|^\$\(.+\)$|^\$[A-Z_]+(\/|$)/;
/** `docker run --env-file` keeps plain quotes, and everything keeps curly ones. */
const IN_QUOTES = /^["'“‘].*["'”’]$/;
const DATABASE_ELSEWHERE = /^MONGO(DB)?_UR[IL]$/;

/** The first mistake that the schema would let pass, though it can't be what the operator meant. */
export function slipIn(given: Readonly<Record<string, string>>): Message | undefined {
  for (const [name, value] of Object.entries(given)) {
    const slip = SETTING_NAMES.includes(name) ? slipInValue(name, value) : slipInName(name, given);
    if (slip) return slip;
  }
  return undefined;
}

function slipInValue(name: string, value: string): Message | undefined {
  const problem =
    (UNEXPANDED.test(value) && msg('settings.unexpanded')) ||
    (IN_QUOTES.test(value) && msg('settings.inQuotes'));
  return problem ? msg('settings.badValue', { name, problem }) : undefined;
}

function slipInName(name: string, given: Readonly<Record<string, string>>): Message | undefined {
  const suggestion = DATABASE_ELSEWHERE.test(name) && !given.MONGODB_URI ? 'MONGODB_URI' : nameNear(name);
  return suggestion
    ? msg('core.didYouMean', { problem: msg('settings.unknown', { name }), suggestion })
    : undefined;
}

/** Names that are far from ours pass: Kubernetes sets RUNBOOK_PORT and more for a service of that name. */
function nameNear(name: string): string | undefined {
  if (!name.startsWith('RUNBOOK_')) return undefined;
  const stem = (full: string): string => full.replace(/^RUNBOOK_/, '');
  const candidates = SETTING_NAMES.filter((known) => known.includes('_'));
  const match = nearest(stem(name), candidates.map(stem));
  return candidates.find((known) => stem(known) === match);
}
