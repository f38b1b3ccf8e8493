import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { RunJson } from '../../../api/wire.ts';
import { InputFields, type Typed } from '../../common/input-fields.tsx';
import { runbookAddress } from '../../common/queries.ts';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { Checkbox } from '../../kit/switch.tsx';
import { api } from '../../lib/api.ts';
import { runLink } from '../../lib/links.ts';
import { useProjectApi } from '../../lib/project.ts';
import { randomKey } from '../../lib/random-key.ts';
import { useText } from '../../lib/text.ts';
import type { OfWhole } from './use-change.ts';

export interface DialogProps extends OfWhole {
  onClose(): void;
}

export function RunDialog({ runbook: { slug, name, resolved }, onClose }: DialogProps): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const address = useProjectApi() + runbookAddress(slug);
  const [typed, setTyped] = useState<Typed>(new Map());
  const [isTest, setTest] = useState(true);
  // If the answer is lost and the person presses again, that finds the first run and starts no second.
  const [key] = useState(randomKey);
  const mode = isTest ? 'test' : 'live';
  const start = useMutation({
    mutationFn: () =>
      api<RunJson>(`${address}/runs`, {
        method: 'POST',
        headers: { 'Idempotency-Key': key },
        body: { mode, inputs: Object.fromEntries(typed) },
      }),
    onSuccess: ({ id }) => navigate(runLink(id)),
  });
  return (
    <ConfirmDialog
      title={t('runbooksPage.runTitle', { name })}
      action={t(`runbooksPage.start_${mode}`)}
      onConfirm={start.mutateAsync}
      onClose={onClose}
    >
      <InputFields inputs={resolved.inputs} typed={typed} error={start.error} onChange={setTyped} />
      <Checkbox
        label={t('runbooksPage.testRun')}
        hint={t(`runbooksPage.about_${mode}`)}
        checked={isTest}
        onChange={setTest}
      />
    </ConfirmDialog>
  );
}
