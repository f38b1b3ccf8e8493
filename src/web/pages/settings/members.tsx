import type { ReactNode } from 'react';
import type { Member, Project } from '../../../api/openapi/replies/people.ts';
import { Badge } from '../../kit/badge.tsx';
import { PageHeader, Section, Subtle } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Select } from '../../kit/select.tsx';
import { path } from '../../lib/api.ts';
import { useMe, useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { LiteralInput, Opener, Remove } from './parts/controls.tsx';
import { useChange, useList, useSetting } from './parts/data.ts';
import { FormDialog } from './parts/form.tsx';
import { Entry, Listing } from './parts/listing.tsx';
import { RoleBadge, RoleChoice } from './parts/roles.tsx';
import { refuseField, required } from './parts/typed.ts';

export function Members(): ReactNode {
  const t = useText();
  const change = useChange();
  const me = useMe();
  const isAdmin = useRight('administer');
  const members = useList<Member>('/members');
  const add = (
    <Opener label={t('settingsPage.addMember')} look="primary">
      {(close) => <MemberForm others={members.data} onClose={close} />}
    </Opener>
  );
  const actionsOn = (member: Member): ReactNode => (
    <>
      <Opener label={t('settingsPage.changeRole')} subject={member.email}>
        {(close) => <MemberForm member={member} onClose={close} />}
      </Opener>
      <Remove
        label={t('settingsPage.remove')}
        subject={member.email}
        consequence={t('settingsPage.removeMember')}
        remove={() => change('DELETE', path`/members/${member.email}`)}
      />
    </>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.members')} actions={isAdmin && add}>
        {t('settingsPage.membersAbout')}
      </PageHeader>
      <Listing query={members}>
        {(member) => (
          <Entry
            key={member.email}
            title={member.email}
            badges={
              <>
                <RoleBadge of={member.role} />
                {member.email === me.id && <Badge>{t('settingsPage.you')}</Badge>}
              </>
            }
            actions={isAdmin && actionsOn(member)}
          />
        )}
      </Listing>
      <Loaded query={useSetting<Project>('')}>{(project) => <DefaultRole project={project} />}</Loaded>
    </>
  );
}

interface FormProps {
  member?: Member;
  others?: Member[];
  onClose(): void;
}

function MemberForm({ member, others = [], onClose }: FormProps): ReactNode {
  const t = useText();
  const change = useChange();
  return (
    <FormDialog
      title={member?.email ?? t('settingsPage.addMember')}
      initial={{ email: member?.email ?? '', role: member?.role ?? 'viewer' }}
      save={({ email: typed, role }) => {
        const email = required('email', typed).toLowerCase();
        if (others.some((other) => other.email === email)) refuseField('email', t('settingsPage.isMember'));
        return change('PUT', path`/members/${email}`, { role });
      }}
      onClose={onClose}
    >
      {({ field }) => (
        <>
          {!member && (
            <LiteralInput
              label={t('settingsPage.email')}
              hint={t('settingsPage.emailHint')}
              inputMode="email"
              {...field('email')}
            />
          )}
          <RoleChoice {...field('role')} />
        </>
      )}
    </FormDialog>
  );
}

function DefaultRole({ project }: { project: Project }): ReactNode {
  const t = useText();
  const change = useChange();
  const title = t('settingsPage.defaultRole');
  const current = project.default_role ?? ('none' as const);
  const edit = (
    <Opener label={t('settingsPage.edit')} subject={title}>
      {(close) => (
        <FormDialog
          title={title}
          initial={{ role: current }}
          save={({ role }) => change('PUT', '/default-role', { role: role === 'none' ? null : role })}
          onClose={close}
        >
          {({ field, values }) => (
            <Select
              label={t('settingsPage.defaultRoleAbout')}
              hint={t(`settingsPage.roleHint_${values.role}`)}
              options={['none', 'viewer', 'worker']}
              labelOf={(role) => t(`settingsPage.role_${role}`)}
              {...field('role')}
            />
          )}
        </FormDialog>
      )}
    </Opener>
  );
  return (
    <Section title={title} actions={useRight('administer') && edit}>
      <Subtle>{t('settingsPage.defaultRoleAbout')}</Subtle>
      <p>
        <Badge>{t(`settingsPage.role_${current}`)}</Badge> {t(`settingsPage.roleHint_${current}`)}
      </p>
    </Section>
  );
}
