import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { createContext, use, useRef } from 'react';
import type { Answer, ConsoleMessage } from '../../../chat/console/wire.ts';
import { api, path } from '../../lib/api.ts';
import { useProject } from '../../lib/project.ts';
import { randomKey } from '../../lib/random-key.ts';

/** `message` is the id of the one that was pressed, or written under. */
type Sent = { message?: string } & ({ text: string } | { data: unknown });

/** Takes a private answer, which the page shows without waiting for its change. */
export const AnswerContext = createContext<((answer: ConsoleMessage) => void) | undefined>(undefined);

/** Sends words or a press. Sending the same again after a failure counts once, even if the first arrived. */
export function useSend(): UseMutationResult<Answer, Error, Sent> {
  const { name } = useProject();
  const onAnswer = use(AnswerContext);
  const unanswered = useRef<{ what: string; eventId: string }>(undefined);
  return useMutation({
    mutationFn(sent: Sent) {
      const what = JSON.stringify(sent);
      if (unanswered.current?.what !== what) {
        unanswered.current = { what, eventId: randomKey() };
      }
      const body = { ...sent, eventId: unanswered.current.eventId };
      return api<Answer>(path`/console/${name}/${'text' in sent ? 'words' : 'presses'}`, {
        method: 'POST',
        body,
      });
    },
    onSuccess({ message }) {
      unanswered.current = undefined;
      if (message) onAnswer?.(message);
    },
  });
}
