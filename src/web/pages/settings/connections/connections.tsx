import type { ReactNode } from 'react';
import type { Connection } from '../../../../api/openapi/replies/integrations.ts';
import { ModeOf } from '../../../common/connections.tsx';
import { Badge } from '../../../kit/badge.tsx';
import { PageHeader } from '../../../kit/layout.tsx';
import { path } from '../../../lib/api.ts';
import { useRight } from '../../../lib/project.ts';
import { type Text, useText } from '../../../lib/text.ts';
import { Opener, Remove } from '../parts/controls.tsx';
import { useChange, useList } from '../parts/data.ts';
import { Entry, Listing } from '../parts/listing.tsx';
import { ConnectionForm } from './connection-form.tsx';

export function Connections(): ReactNode {
  const t = useText();
  const change = useChange();
  const isAdmin = useRight('administer');
  const connections = useList<Connection>('/connections');
  const add = (
    <Opener label={t('settingsPage.addConnection')} look="primary">
      {(close) => <ConnectionForm others={connections.data} onClose={close} />}
    </Opener>
  );
  const actionsOn = (connection: Connection): ReactNode => (
    <>
      <Opener label={t('settingsPage.edit')} subject={connection.name}>
        {(close) => <ConnectionForm connection={connection} onClose={close} />}
      </Opener>
      <Remove
        label={t('settingsPage.delete')}
        subject={connection.name}
        consequence={t('settingsPage.deleteConnection')}
        remove={() => change('DELETE', path`/connections/${connection.name}`)}
      />
    </>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.connections')} actions={isAdmin && add}>
        {t('settingsPage.connectionsAbout')}
      </PageHeader>
      <Listing query={connections} empty={t('settingsPage.noConnections')}>
        {(connection) => (
          <Entry
            key={connection.name}
            title={connection.name}
            badges={<Badges connection={connection} />}
            lines={linesOf(connection, t)}
            actions={isAdmin && actionsOn(connection)}
          />
        )}
      </Listing>
    </>
  );
}

function Badges({ connection }: { connection: Connection }): ReactNode {
  const t = useText();
  return (
    <>
      <Badge>{connection.type.toUpperCase()}</Badge>
      <ModeOf connection={connection} />
      {connection.workers === 'closed' && <Badge>{t('settingsPage.closedToWorkers')}</Badge>}
    </>
  );
}

function linesOf(connection: Connection, t: Text): Record<string, ReactNode> {
  const named = (label: string, names: string[]): ReactNode =>
    names.length > 0 && `${label}: ${names.join(', ')}`;
  if (connection.type === 'aws') {
    const { region, role_arn, mode, actions } = connection;
    return {
      place: [region, role_arn].filter(Boolean).join(' · '),
      actions: mode === 'allowlist' && named(t('settingsPage.actions'), actions),
    };
  }
  return {
    place: connection.base_url,
    headers: named(t('settingsPage.headers'), connection.header_names),
    secrets: named(t('settingsPage.secrets'), connection.secret_names),
  };
}
