import {
  type Action,
  AdaptiveCard,
  ExecuteAction,
  GlobalSettings,
  OpenUrlAction,
  SerializationContext,
  ShowCardAction,
  Versions,
} from 'adaptivecards';
import type { JsonObject } from '../../../../core/json.ts';
import { hostConfig } from './host-config.ts';

GlobalSettings.setTabIndexAtCardRoot = false;
// Text that is not processed is shown as it is.
AdaptiveCard.onProcessMarkdown = (_text, result) => {
  result.didProcess = false;
};

/** Draws a card in place of the `previous` one, whose open confirmation and focus it takes over. */
export function drawCard(
  host: HTMLElement,
  json: JsonObject,
  previous: AdaptiveCard | undefined,
  onPress: (data: unknown) => void,
): AdaptiveCard {
  const before = previous?.getAllActions() ?? [];
  // The list names some actions twice, and a second click would close them again.
  const opened = new Set(before.filter((action) => action.renderedElement?.ariaExpanded === 'true'));
  const focused = before.find((action) => action.renderedElement === document.activeElement);

  const card = new AdaptiveCard();
  card.hostConfig = hostConfig;
  card.onExecuteAction = (action) => {
    if (action instanceof ExecuteAction) onPress(action.data);
    if (action instanceof OpenUrlAction && action.url) visit(action.url);
  };
  card.parse({ ...json, lang: document.documentElement.lang }, new SerializationContext(Versions.v1_5));
  host.replaceChildren(card.render() ?? '');
  // The renderer takes the picker's name away once something is chosen.
  for (const input of host.querySelectorAll('input[list][aria-label]')) {
    const name = input.ariaLabel;
    input.addEventListener('input', () => {
      input.ariaLabel = name;
    });
  }

  const successor = (old: Action): HTMLElement | undefined =>
    card.getAllActions().find((action) => meaningOf(action) === meaningOf(old))?.renderedElement;
  for (const action of opened) successor(action)?.click();
  if (focused) successor(focused)?.focus({ preventScroll: true });
  return card;
}

/** A link to another message scrolls there. Any other leaves the console open. */
function visit(url: string): void {
  if (new URL(url).pathname === location.pathname) location.hash = new URL(url).hash;
  else window.open(url, '_blank', 'noopener');
}

/** Not the label: a confirmation that was opened for one step must not stay open for the next. */
function meaningOf(action: Action): string {
  if (action instanceof ShowCardAction) return `show ${action.card.getAllActions().map(meaningOf)}`;
  return JSON.stringify(action instanceof ExecuteAction ? action.toJSON()?.data?.press : action.getHref());
}
