import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { TextArea } from '../../kit/field.tsx';
import { useProjectApi } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { addressOf } from './run-state.ts';
import { type OfView, useAct } from './use-act.ts';

type Stop = 'cancel' | 'abandon';

export function RunActions({ run }: OfView): ReactNode {
  const t = useText();
  const address = useProjectApi() + addressOf(run.id);
  // Fixed when the dialog opens, so that someone else's cancel can't turn this one into an abandonment.
  const [asked, ask] = useState<Stop>();
  const offered = run.may.find((action) => action === 'cancel' || action === 'abandon');
  return (
    <>
      <a className="button" href={`${address}/timeline`} download={`${run.runbook}-${run.number}.md`}>
        <Download size={14} />
        {t('runPage.timeline')}
      </a>
      {offered && (
        <Button look="danger" onClick={() => ask(offered)}>
          {t(`runPage.do_${offered}`)}
        </Button>
      )}
      {asked && <StopDialog run={run} stop={asked} onClose={() => ask(undefined)} />}
    </>
  );
}

function StopDialog({ run, stop, onClose }: OfView & { stop: Stop; onClose(): void }): ReactNode {
  const t = useText();
  const act = useAct();
  const [comment, setComment] = useState('');
  const body = { action: 'cancel', abandon: stop === 'abandon', comment: comment.trim() || undefined };
  return (
    <ConfirmDialog
      danger
      title={t(`runPage.title_${stop}`, { number: run.number })}
      action={t(`runPage.do_${stop}`)}
      onConfirm={() => act(run.id, body)}
      onClose={onClose}
    >
      <p>{t(`runPage.text_${stop}`)}</p>
      <TextArea label={t('runPage.comment')} rows={2} value={comment} onChange={setComment} />
    </ConfirmDialog>
  );
}
