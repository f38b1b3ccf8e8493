import type { ReactNode } from 'react';
import type { Connection } from '../../../../api/openapi/replies/integrations.ts';
import { TextArea } from '../../../kit/field.tsx';
import { Select } from '../../../kit/select.tsx';
import { Checkbox } from '../../../kit/switch.tsx';
import { path } from '../../../lib/api.ts';
import { useText } from '../../../lib/text.ts';
import { LITERAL, LiteralInput } from '../parts/controls.tsx';
import { useChange } from '../parts/data.ts';
import { type Form, FormDialog } from '../parts/form.tsx';
import { newPair, type Pair, Pairs, recordOf } from '../parts/pairs.tsx';
import { listed, newName, optional, required } from '../parts/typed.ts';

interface Values
  extends Record<'name' | 'region' | 'role_arn' | 'external_id' | 'actions' | 'base_url', string> {
  type: Connection['type'];
  workers: Connection['workers'];
  mode: 'allowlist' | 'approved';
  headers: Pair[];
  secrets: Pair[];
}

interface Props {
  connection?: Connection;
  others?: Connection[];
  onClose(): void;
}

export function ConnectionForm({ connection, others = [], onClose }: Props): ReactNode {
  const t = useText();
  const change = useChange();
  return (
    <FormDialog
      title={connection?.name ?? t('settingsPage.addConnection')}
      initial={valuesOf(connection)}
      save={(values) => change('PUT', path`/connections/${newName(values.name, others)}`, bodyOf(values))}
      onClose={onClose}
    >
      {(form) => (
        <>
          {!connection && (
            <>
              <LiteralInput label={t('settingsPage.name')} {...form.field('name')} />
              <Select
                label={t('settingsPage.kind')}
                options={['aws', 'http']}
                labelOf={(type) => type.toUpperCase()}
                {...form.field('type')}
              />
            </>
          )}
          {form.values.type === 'aws' ? <AwsFields {...form} /> : <HttpFields {...form} />}
          <Checkbox
            label={t('settingsPage.closedToWorkers')}
            hint={t('settingsPage.closedToWorkersHint')}
            checked={form.values.workers === 'closed'}
            onChange={(isClosed) => form.field('workers').onChange(isClosed ? 'closed' : 'open')}
          />
        </>
      )}
    </FormDialog>
  );
}

function AwsFields({ field, values }: Form<Values>): ReactNode {
  const t = useText();
  return (
    <>
      <LiteralInput
        label={t('settingsPage.region')}
        hint={t('settingsPage.regionHint')}
        {...field('region')}
      />
      <LiteralInput
        label={t('settingsPage.roleArn')}
        hint={t('settingsPage.roleArnHint')}
        {...field('role_arn')}
      />
      <LiteralInput label={t('settingsPage.externalId')} {...field('external_id')} />
      <Select
        label={t('settingsPage.mode')}
        hint={t(`settingsPage.modeHint_${values.mode}`)}
        options={['allowlist', 'approved']}
        labelOf={(mode) => t(`web.mode_${mode}`)}
        {...field('mode')}
      />
      {values.mode === 'allowlist' && (
        <TextArea
          label={t('settingsPage.actions')}
          hint={t('settingsPage.actionsHint')}
          rows={4}
          {...LITERAL}
          {...field('actions')}
        />
      )}
    </>
  );
}

function HttpFields({ field, problems }: Form<Values>): ReactNode {
  const t = useText();
  return (
    <>
      <LiteralInput
        label={t('settingsPage.baseUrl')}
        inputMode="url"
        placeholder="https://"
        {...field('base_url')}
      />
      {(['headers', 'secrets'] as const).map((name) => (
        <Pairs
          key={name}
          secret
          name={name}
          problems={problems}
          label={t(`settingsPage.${name}`)}
          hint={t(`settingsPage.${name}Hint`)}
          addLabel={t(`settingsPage.${name}Add`)}
          {...field(name)}
        />
      ))}
    </>
  );
}

function valuesOf(connection?: Connection): Values {
  const aws = connection?.type === 'aws' ? connection : undefined;
  const http = connection?.type === 'http' ? connection : undefined;
  const stored = (names: string[] = []): Pair[] => names.map((name) => newPair(name, '', true));
  return {
    name: connection?.name ?? '',
    type: connection?.type ?? 'aws',
    workers: connection?.workers ?? 'open',
    region: aws?.region ?? '',
    role_arn: aws?.role_arn ?? '',
    external_id: aws?.external_id ?? '',
    mode: aws?.mode ?? 'allowlist',
    actions: aws?.actions.join('\n') ?? '',
    base_url: http?.base_url ?? '',
    headers: stored(http?.header_names),
    secrets: stored(http?.secret_names),
  };
}

function bodyOf({ type, workers, mode, ...typed }: Values): object {
  if (type === 'aws') {
    return {
      type,
      workers,
      mode,
      region: optional(typed.region),
      role_arn: optional(typed.role_arn),
      external_id: optional(typed.external_id),
      actions: mode === 'allowlist' ? listed(typed.actions) : [],
    };
  }
  // Null keeps the stored value.
  const hidden = (field: 'headers' | 'secrets'): object =>
    recordOf(field, typed[field], ({ value, isStored }) => optional(value) ?? (isStored ? null : ''));
  const base_url = required('base_url', typed.base_url);
  return { type, workers, base_url, headers: hidden('headers'), secrets: hidden('secrets') };
}
