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
  const opened = before.filter((action) => action.renderedElement?.ariaExpanded === 'true');
  const focused = before.find((action) => action.renderedElement === document.activeElement);

  const card = new AdaptiveCard();
  card.hostConfig = hostConfig;
  card.onExecuteAction = (action) => {
    if (action instanceof ExecuteAction) onPress(action.data);
    if (action instanceof OpenUrlAction) window.open(action.url, '_blank', 'noopener');
  };
  card.parse({ ...json, lang: document.documentElement.lang }, new SerializationContext(Versions.v1_5));
  host.replaceChildren(card.render() ?? '');

  const successor = (old: Action): HTMLElement | undefined =>
    card.getAllActions().find((action) => meaningOf(action) === meaningOf(old))?.renderedElement;
  for (const action of opened) successor(action)?.click();
  if (focused) successor(focused)?.focus({ preventScroll: true });
  return card;
}

/** Not the label: a confirmation that was opened for one step must not stay open for the next. */
function meaningOf(action: Action): string {
  if (action instanceof ShowCardAction) return `show ${action.card.getAllActions().map(meaningOf)}`;
  return JSON.stringify(action instanceof ExecuteAction ? action.toJSON()?.data?.press : action.getHref());
}
