import { type Evidence, groupBy, type ShownCard } from '../evidence.ts';
import { statusOf } from './runs.ts';

/** Teams can't be searched for a post whose reply was lost, so one right card is enough there. */
export function wrongCards({ runs, cards }: Evidence) {
  return runs.flatMap((run) => {
    const { id, number, channel, thread } = run.header;
    if (!channel || thread.id !== id) return [];
    const status = statusOf(run);
    const isRight = ({ text, buttons }: ShownCard) =>
      text.split('\n')[1]?.toLowerCase().includes(status) && buttons.every((label) => label === 'Logs');
    const shown = cards.filter((card) => card.service === channel.service && card.number === number);
    if (shown.some(isRight)) return [];
    return [`#${number} is ${status}, and ${channel.service} shows ${JSON.stringify(shown)}`];
  });
}

export function doubledOn(service: ShownCard['service'], { cards, replyKeys }: Evidence) {
  const names = [
    ...cards.flatMap((card) => (card.service === service ? `The card of #${card.number}` : [])),
    ...(service === 'slack' ? replyKeys.map((key) => `The reply ${key}`) : []),
  ];
  return [...groupBy(names, String)]
    .filter(([, same]) => same.length > 1)
    .map(([name, same]) => `${name} was posted ${same.length} times`);
}
