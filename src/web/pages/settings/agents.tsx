import { type ReactNode, useMemo, useState } from 'react';
import type { Agent } from '../../../api/openapi/replies/integrations.ts';
import type { RunbookSummaryJson } from '../../../api/wire.ts';
import { Checklist } from '../../kit/checklist.tsx';
import { Input } from '../../kit/field.tsx';
import { PageHeader } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { path } from '../../lib/api.ts';
import { useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { LiteralInput, Opener, Remove, Secret } from './parts/controls.tsx';
import { Copyable } from './parts/copyable.tsx';
import { useChange, useList } from './parts/data.ts';
import { type Bound, FormDialog } from './parts/form.tsx';
import { Entry, Listing } from './parts/listing.tsx';
import { newName, optional } from './parts/typed.ts';
import styles from './settings.module.css';

export function Agents(): ReactNode {
  const t = useText();
  const isAdmin = useRight('administer');
  const agents = useList<Agent>('/agents');
  const mcpUrl = isAdmin && agents.data?.[0]?.mcp_url;
  const add = (
    <Opener label={t('settingsPage.addAgent')} look="primary">
      {(close) => <AgentForm others={agents.data} onClose={close} />}
    </Opener>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.agents')} actions={isAdmin && add}>
        {t('settingsPage.agentsAbout')}
      </PageHeader>
      <Listing query={agents} empty={t('settingsPage.noAgents')}>
        {(agent) => (
          <Entry
            key={agent.name}
            title={agent.name}
            lines={{
              description: agent.description,
              runbooks: `${t('settingsPage.linked')}: ${agent.runbooks.join(', ') || t('settingsPage.none')}`,
            }}
            actions={isAdmin && <Actions agent={agent} />}
          />
        )}
      </Listing>
      {mcpUrl && (
        <Copyable label={t('settingsPage.mcpUrl')} hint={t('settingsPage.mcpUrlHint')} value={mcpUrl} />
      )}
    </>
  );
}

function Actions({ agent }: { agent: Agent }): ReactNode {
  const t = useText();
  const change = useChange();
  const place = path`/agents/${agent.name}`;
  const renew = t('settingsPage.renewToken');
  return (
    <>
      <Opener label={t('settingsPage.edit')} subject={agent.name}>
        {(close) => <AgentForm agent={agent} onClose={close} />}
      </Opener>
      <Opener label={renew} subject={agent.name}>
        {(close) => (
          <FormDialog
            title={agent.name}
            action={renew}
            initial={{}}
            save={() => change('POST', `${place}/token`)}
            onClose={close}
          >
            {() => <p>{t('settingsPage.renewTokenAbout')}</p>}
          </FormDialog>
        )}
      </Opener>
      <Remove
        label={t('settingsPage.delete')}
        subject={agent.name}
        consequence={t('settingsPage.deleteAgent')}
        remove={() => change('DELETE', place)}
      />
    </>
  );
}

interface FormProps {
  agent?: Agent;
  others?: Agent[];
  onClose(): void;
}

function AgentForm({ agent, others = [], onClose }: FormProps): ReactNode {
  const t = useText();
  const change = useChange();
  const { name = '', description = '', channel = '', webhook_url = '', runbooks = [] } = agent ?? {};
  return (
    <FormDialog
      title={agent?.name ?? t('settingsPage.addAgent')}
      initial={{ name, description, channel, webhook_url, runbooks, secret: '' }}
      save={(values) =>
        change('PUT', path`/agents/${newName(values.name, others)}`, {
          description: optional(values.description),
          runbooks: values.runbooks,
          channel: optional(values.channel),
          webhook_url: optional(values.webhook_url),
          secret: optional(values.secret),
        })
      }
      onClose={onClose}
    >
      {({ field }) => (
        <>
          {!agent && <LiteralInput label={t('settingsPage.name')} {...field('name')} />}
          <Input label={t('settingsPage.description')} {...field('description')} />
          <LinkedRunbooks {...field('runbooks')} />
          <LiteralInput
            label={t('settingsPage.channel')}
            hint={t('settingsPage.channelHint')}
            {...field('channel')}
          />
          <LiteralInput
            label={t('settingsPage.webhookUrl')}
            hint={t('settingsPage.webhookUrlHint')}
            inputMode="url"
            {...field('webhook_url')}
          />
          <Secret
            label={t('settingsPage.secret')}
            hint={t('settingsPage.webhookSecretHint')}
            isStored={agent?.has_secret ?? false}
            {...field('secret')}
          />
        </>
      )}
    </FormDialog>
  );
}

function LinkedRunbooks({ value: linked, error, onChange }: Bound<string[]>): ReactNode {
  const t = useText();
  const query = useList<RunbookSummaryJson>('/runbooks');
  // One that has been deleted stays in the list, so that it can be unlinked.
  const [stored] = useState(linked);
  const slugs = useMemo(
    () => [...new Set([...(query.data ?? []).map(({ slug }) => slug), ...stored])],
    [query.data, stored],
  );
  return (
    <fieldset className={styles.group}>
      <legend>{t('settingsPage.linked')}</legend>
      <p>{t('settingsPage.linkedHint')}</p>
      <Loaded query={query}>
        {() =>
          slugs.length === 0 ? (
            t('settingsPage.none')
          ) : (
            <div className={styles.choices}>
              <Checklist
                searchLabel={t('settingsPage.findRunbook')}
                words={slugs}
                chosen={linked}
                onChange={onChange}
              />
            </div>
          )
        }
      </Loaded>
      {error && <p role="alert">{error}</p>}
    </fieldset>
  );
}
