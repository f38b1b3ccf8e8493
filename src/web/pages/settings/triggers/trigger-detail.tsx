import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Trigger } from '../../../../api/openapi/replies/integrations.ts';
import { Facts, PageHeader, Section } from '../../../kit/layout.tsx';
import { Loaded } from '../../../kit/loaded.tsx';
import { api, path } from '../../../lib/api.ts';
import { duration, fullTime } from '../../../lib/format.ts';
import { runbookLink } from '../../../lib/links.ts';
import { useProjectApi, useRight } from '../../../lib/project.ts';
import { useText } from '../../../lib/text.ts';
import { Remove } from '../parts/controls.tsx';
import { Copyable } from '../parts/copyable.tsx';
import { useSetting } from '../parts/data.ts';
import { Entry, Listing } from '../parts/listing.tsx';
import styles from '../settings.module.css';
import { causeOf, Outcome, TriggerBadges } from './summary.tsx';
import { EditTrigger } from './trigger-form.tsx';

const LIST = '/settings/triggers';

export function TriggerDetail({ name }: { name: string }): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const place = path`/triggers/${name}`;
  const url = useProjectApi() + place;
  const query = useSetting<Trigger>(place);
  const { data: trigger } = query;
  const mayEdit = useRight('edit');
  const actions = trigger && mayEdit && (
    <>
      <EditTrigger trigger={trigger} />
      <Remove
        label={t('settingsPage.delete')}
        subject={name}
        consequence={t('settingsPage.deleteTrigger')}
        remove={() => api(url, { method: 'DELETE' }).then(() => navigate(LIST, { replace: true }))}
      />
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        parent={{ to: LIST, label: t('settingsPage.triggers') }}
        badges={trigger && <TriggerBadges trigger={trigger} />}
        actions={actions}
      >
        {trigger?.description}
      </PageHeader>
      <Loaded query={query}>{(loaded) => <Details trigger={loaded} />}</Loaded>
    </>
  );
}

function Details({ trigger }: { trigger: Trigger }): ReactNode {
  const t = useText();
  const { runbook, when, cooldown, creators, source, hook_url, next_times = [] } = trigger;
  const history = trigger.history.map((firing, key) => ({ ...firing, key }));
  return (
    <>
      <Section title={t('web.settings')}>
        <Facts
          facts={[
            [t(`settingsPage.cause_${trigger.type}`), causeOf(trigger, t)],
            [t('settingsPage.runbook'), runbook && <Link to={runbookLink(runbook)}>{runbook}</Link>],
            [t('settingsPage.agent'), trigger.agent],
            [t('settingsPage.when'), when && <code>{when}</code>],
            [t('settingsPage.cooldown'), cooldown ? duration(cooldown) : undefined],
            [t('settingsPage.creators'), creators?.join(', ') || undefined],
            [t('settingsPage.channel'), trigger.channel],
            [t('settingsPage.announce'), t(`settingsPage.announce_${trigger.announce}`)],
            [t('settingsPage.savedBy'), trigger.saved_by],
          ]}
        />
        {hook_url && source && (
          <Copyable
            label={t('settingsPage.hookUrl')}
            hint={t(`settingsPage.hookHint_${source}`)}
            value={hook_url}
          />
        )}
      </Section>
      {next_times.length > 0 && (
        <Section title={t('settingsPage.nextTimes')}>
          <ol className={styles.times}>
            {next_times.map((time) => (
              <li key={time}>
                <time dateTime={time}>{fullTime(time)}</time>
              </li>
            ))}
          </ol>
        </Section>
      )}
      <Section title={t('settingsPage.history')}>
        <Listing query={{ data: history, error: null }} empty={t('settingsPage.noHistory')}>
          {(firing) => (
            <Entry
              key={firing.key}
              title={trigger.type === 'schedule' ? fullTime(firing.at) : firing.label}
              lines={{ at: trigger.type !== 'schedule' && fullTime(firing.at), reason: firing.reason }}
              actions={<Outcome firing={firing} />}
            />
          )}
        </Listing>
      </Section>
    </>
  );
}
