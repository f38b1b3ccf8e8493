import type { ReactNode } from 'react';
import type { Member, Token } from '../../../api/openapi/replies/people.ts';
import type { Role } from '../../../core/actor.ts';
import { PageHeader } from '../../kit/layout.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { Select } from '../../kit/select.tsx';
import { path } from '../../lib/api.ts';
import { useMe, useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { LiteralInput, Opener, Remove } from './parts/controls.tsx';
import { useChange, useList } from './parts/data.ts';
import { FormDialog } from './parts/form.tsx';
import { Entry, Listing } from './parts/listing.tsx';
import { RoleBadge, RoleChoice } from './parts/roles.tsx';
import { required } from './parts/typed.ts';

const NEW_TOKEN: { name: string; kind: Token['kind']; role: Role } = {
  name: '',
  kind: 'personal',
  role: 'viewer',
};

export function Tokens(): ReactNode {
  const t = useText();
  const change = useChange();
  const me = useMe();
  // The default role gives no tokens.
  const isMember = useList<Member>('/members').data?.some((member) => member.email === me.id);
  const add = (
    <Opener label={t('settingsPage.addToken')} look="primary">
      {(close) => <TokenForm onClose={close} />}
    </Opener>
  );
  return (
    <>
      <PageHeader title={t('settingsPage.tokens')} actions={isMember && add}>
        {t('settingsPage.tokensAbout')}
      </PageHeader>
      <Listing query={useList<Token>('/tokens')} empty={t('settingsPage.noTokens')}>
        {({ id, name, holder, role, created_at }) => (
          <Entry
            key={id}
            title={name}
            badges={role && <RoleBadge of={role} />}
            lines={{
              holder: (
                <>
                  {role ? t('settingsPage.holder_program') : holder} · <RelativeTime time={created_at} />
                </>
              ),
            }}
            actions={
              <Remove
                label={t('settingsPage.revoke')}
                subject={name}
                consequence={t('settingsPage.revokeToken')}
                remove={() => change('DELETE', path`/tokens/${id}`)}
              />
            }
          />
        )}
      </Listing>
    </>
  );
}

function TokenForm({ onClose }: { onClose(): void }): ReactNode {
  const t = useText();
  const change = useChange();
  const isAdmin = useRight('administer');
  return (
    <FormDialog
      title={t('settingsPage.addToken')}
      action={t('settingsPage.create')}
      initial={NEW_TOKEN}
      save={({ name, kind, role }) =>
        change('POST', '/tokens', {
          name: required('name', name),
          role: kind === 'program' ? role : undefined,
        })
      }
      onClose={onClose}
    >
      {({ field, values }) => (
        <>
          <LiteralInput label={t('settingsPage.name')} {...field('name')} />
          {isAdmin && (
            <Select
              label={t('settingsPage.holder')}
              hint={t(`settingsPage.holderHint_${values.kind}`)}
              options={['personal', 'program']}
              labelOf={(kind) => t(`settingsPage.holder_${kind}`)}
              {...field('kind')}
            />
          )}
          {values.kind === 'program' && <RoleChoice {...field('role')} />}
        </>
      )}
    </FormDialog>
  );
}
