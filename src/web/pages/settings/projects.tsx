import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Project } from '../../../api/openapi/replies/people.ts';
import { Badge } from '../../kit/badge.tsx';
import { PageHeader, Section, Subtle } from '../../kit/layout.tsx';
import { Select } from '../../kit/select.tsx';
import { path } from '../../lib/api.ts';
import { useMe, useProject, useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { LiteralInput, Opener, Remove } from './parts/controls.tsx';
import { change, useChange, useSetting } from './parts/data.ts';
import { FormDialog } from './parts/form.tsx';
import { Entry, Listing } from './parts/listing.tsx';
import { RoleBadge } from './parts/roles.tsx';
import { required } from './parts/typed.ts';

type Channel = Project['channels'][number];

const SERVICES = { slack: 'Slack', teams: 'Teams' };
const NEW_CHANNEL: Channel = { service: 'slack', id: '' };

export function Projects(): ReactNode {
  const t = useText();
  const current = useProject().name;
  const add = (
    <Opener label={t('settingsPage.addProject')} look="primary">
      {(close) => (
        <FormDialog
          title={t('settingsPage.addProject')}
          action={t('settingsPage.create')}
          initial={{ name: '' }}
          save={({ name }) => change('POST', '/api/v1/projects', { name: required('name', name) })}
          onClose={close}
        >
          {({ field }) => (
            <LiteralInput
              label={t('settingsPage.name')}
              hint={t('settingsPage.projectNameHint')}
              {...field('name')}
            />
          )}
        </FormDialog>
      )}
    </Opener>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.projectsAndChannels')} actions={useRight('administer') && add}>
        {t('settingsPage.projectsAbout')}
      </PageHeader>
      <Listing query={{ data: useMe().projects, error: null }}>
        {({ name, role }) => (
          <Entry
            key={name}
            title={name === current ? name : <Link to={path`~/p/${name}/settings/projects`}>{name}</Link>}
            badges={<RoleBadge of={role} />}
            actions={name === current && <Badge tone="good">{t('settingsPage.current')}</Badge>}
          />
        )}
      </Listing>
      <Channels project={current} />
    </>
  );
}

function Channels({ project }: { project: string }): ReactNode {
  const t = useText();
  const changeHere = useChange();
  const isAdmin = useRight('administer');
  const { data, error } = useSetting<Project>('');
  const placeOf = ({ service, id }: Channel): string => path`/channels/${service}/${required('id', id)}`;
  const add = (
    <Opener label={t('settingsPage.bindChannel')}>
      {(close) => (
        <FormDialog
          title={t('settingsPage.bindChannel')}
          initial={NEW_CHANNEL}
          save={(channel) => changeHere('PUT', placeOf(channel))}
          onClose={close}
        >
          {({ field, values }) => (
            <>
              <Select
                label={t('settingsPage.service')}
                options={['slack', 'teams']}
                labelOf={(service) => SERVICES[service]}
                {...field('service')}
              />
              <LiteralInput
                label={t('settingsPage.channelId')}
                hint={t(`settingsPage.channelIdHint_${values.service}`)}
                {...field('id')}
              />
            </>
          )}
        </FormDialog>
      )}
    </Opener>
  );
  return (
    <Section title={t('settingsPage.channels')} actions={isAdmin && add}>
      <Subtle>{t('settingsPage.channelsAbout', { project })}</Subtle>
      <Listing query={{ data: data?.channels, error }} empty={t('settingsPage.noChannels')}>
        {(channel) => (
          <Entry
            key={channel.service + channel.id}
            title={channel.id}
            badges={<Badge>{SERVICES[channel.service]}</Badge>}
            actions={
              isAdmin && (
                <Remove
                  label={t('settingsPage.unbind')}
                  subject={channel.id}
                  consequence={t('settingsPage.unbindChannel', { project })}
                  remove={() => changeHere('DELETE', placeOf(channel))}
                />
              )
            }
          />
        )}
      </Listing>
    </Section>
  );
}
