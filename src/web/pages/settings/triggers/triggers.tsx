import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Trigger } from '../../../../api/openapi/replies/integrations.ts';
import { PageHeader } from '../../../kit/layout.tsx';
import { RelativeTime } from '../../../kit/relative-time.tsx';
import { triggerLink } from '../../../lib/links.ts';
import { useRight } from '../../../lib/project.ts';
import { useText } from '../../../lib/text.ts';
import { Opener } from '../parts/controls.tsx';
import { useList } from '../parts/data.ts';
import { Entry, Listing } from '../parts/listing.tsx';
import { causeOf, Outcome, TriggerBadges } from './summary.tsx';
import { EditTrigger, TriggerForm } from './trigger-form.tsx';

export function Triggers(): ReactNode {
  const t = useText();
  const mayEdit = useRight('edit');
  const triggers = useList<Trigger>('/triggers');
  const add = (
    <Opener label={t('settingsPage.addTrigger')} look="primary">
      {(close) => <TriggerForm others={triggers.data} onClose={close} />}
    </Opener>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.triggers')} actions={mayEdit && add}>
        {t('settingsPage.triggersAbout')}
      </PageHeader>
      <Listing query={triggers} empty={t('settingsPage.noTriggers')}>
        {(trigger) => {
          const [[latest], next] = [trigger.history, trigger.next_times?.[0]];
          return (
            <Entry
              key={trigger.name}
              title={<Link to={triggerLink(trigger.name)}>{trigger.name}</Link>}
              badges={<TriggerBadges trigger={trigger} />}
              lines={{
                what: `${causeOf(trigger, t)} → ${trigger.runbook ?? trigger.agent}`,
                next: next && (
                  <>
                    {t('settingsPage.next')}: <RelativeTime time={next} />
                  </>
                ),
                latest: latest && (
                  <>
                    {t('settingsPage.latest')}: <RelativeTime time={latest.at} /> <Outcome firing={latest} />
                  </>
                ),
              }}
              actions={mayEdit && <EditTrigger trigger={trigger} />}
            />
          );
        }}
      </Listing>
    </>
  );
}
