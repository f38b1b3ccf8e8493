import type { ReactNode } from 'react';
import type { Trigger } from '../../../../api/openapi/replies/integrations.ts';
import type { RunbookJson } from '../../../../api/wire.ts';
import { runbookAddress, useRead } from '../../../common/queries.ts';
import { Input } from '../../../kit/field.tsx';
import { Select } from '../../../kit/select.tsx';
import { Checkbox } from '../../../kit/switch.tsx';
import { path } from '../../../lib/api.ts';
import { useRight } from '../../../lib/project.ts';
import { useText } from '../../../lib/text.ts';
import { LiteralInput, Opener, Secret } from '../parts/controls.tsx';
import { useChange, useList } from '../parts/data.ts';
import { type Form, FormDialog } from '../parts/form.tsx';
import { Pairs } from '../parts/pairs.tsx';
import { newName } from '../parts/typed.ts';
import { bodyOf, targetOf, type Values, valuesOf } from './values.ts';

interface Props {
  trigger?: Trigger;
  others?: Trigger[];
  onClose(): void;
}

/** Whoever may activate a runbook may put a trigger on it. Undefined until that is known. */
function useMayTrigger(slug = ''): boolean | undefined {
  const isFree = useRight('administer') || slug === '';
  const { data, isError } = useRead<RunbookJson>(runbookAddress(slug), { enabled: !isFree });
  // A trigger whose runbook is gone can be given another.
  return isFree || isError || data?.may.includes('activate');
}

export function EditTrigger({ trigger }: { trigger: Trigger }): ReactNode {
  const t = useText();
  if (useMayTrigger(trigger.runbook) !== true) return null;
  return (
    <Opener label={t('settingsPage.edit')} subject={trigger.name}>
      {(close) => <TriggerForm trigger={trigger} onClose={close} />}
    </Opener>
  );
}

export function TriggerForm({ trigger, others = [], onClose }: Props): ReactNode {
  const t = useText();
  const change = useChange();
  return (
    <FormDialog
      title={trigger?.name ?? t('settingsPage.addTrigger')}
      initial={valuesOf(trigger)}
      save={(values) =>
        change('PUT', path`/triggers/${newName(values.name, others)}`, bodyOf(values, trigger))
      }
      onClose={onClose}
    >
      {(form) => (
        <>
          {!trigger && (
            <>
              <LiteralInput label={t('settingsPage.name')} {...form.field('name')} />
              <Select
                label={t('settingsPage.kind')}
                options={['schedule', 'alert', 'incident_channel']}
                labelOf={(type) => t(`settingsPage.type_${type}`)}
                {...form.field('type')}
              />
            </>
          )}
          <CauseFields {...form} isStored={trigger !== undefined} />
          <TargetFields {...form} />
          <LiteralInput
            label={t('settingsPage.channel')}
            hint={t('settingsPage.channelHint')}
            {...form.field('channel')}
          />
          <Select
            label={t('settingsPage.announce')}
            options={['always', 'on_attention']}
            labelOf={(announce) => t(`settingsPage.announce_${announce}`)}
            {...form.field('announce')}
          />
          <Input label={t('settingsPage.description')} {...form.field('description')} />
          <Checkbox
            label={t('settingsPage.enabled')}
            hint={t('settingsPage.enabledHint')}
            checked={form.values.enabled}
            onChange={form.field('enabled').onChange}
          />
        </>
      )}
    </FormDialog>
  );
}

function CauseFields({ field, values, isStored }: Form<Values> & { isStored: boolean }): ReactNode {
  const t = useText();
  const label = t(`settingsPage.cause_${values.type}`);
  const hinted = (name: 'timezone' | 'creators' | 'when' | 'cooldown'): ReactNode => (
    <LiteralInput
      key={name}
      label={t(`settingsPage.${name}`)}
      hint={t(`settingsPage.${name}Hint`)}
      {...field(name)}
    />
  );
  switch (values.type) {
    case 'schedule':
      return (
        <>
          <LiteralInput label={label} hint={t('settingsPage.cronHint')} {...field('cron')} />
          {hinted('timezone')}
        </>
      );
    case 'incident_channel':
      return (
        <>
          <LiteralInput label={label} hint={t('settingsPage.patternHint')} {...field('pattern')} />
          {hinted('creators')}
        </>
      );
    case 'alert':
      return (
        <>
          <Select
            label={label}
            options={['alertmanager', 'pagerduty', 'generic']}
            labelOf={(source) => t(`settingsPage.source_${source}`)}
            {...field('source')}
          />
          <Secret
            label={t('settingsPage.secret')}
            hint={t('settingsPage.hookSecretHint')}
            isStored={isStored}
            {...field('secret')}
          />
          {hinted('when')}
          {hinted('cooldown')}
        </>
      );
  }
}

function TargetFields({ field, values, problems }: Form<Values>): ReactNode {
  const t = useText();
  const target = targetOf(values);
  const { data = [], error } = useList<{ name: string; slug?: string }>(`/${target}s`);
  const names = data.map(({ name, slug }) => slug ?? name);
  const bound = field(target);
  const mayTrigger = useMayTrigger(target === 'runbook' ? values.runbook : undefined);
  return (
    <>
      {values.type !== 'schedule' && (
        <Select
          label={t('settingsPage.target')}
          options={['runbook', 'agent']}
          labelOf={(each) => t(`settingsPage.target_${each}`)}
          {...field('target')}
        />
      )}
      <Select
        label={t(`settingsPage.${target}`)}
        options={[...new Set(['', ...names, bound.value].sort())]}
        labelOf={(name) => name || t('settingsPage.choose')}
        {...bound}
        error={
          bound.error ||
          error?.message ||
          (mayTrigger === false && t('settingsPage.adminTriggers')) ||
          undefined
        }
      />
      {target === 'runbook' && (
        <Pairs
          name="inputs"
          problems={problems}
          label={t('settingsPage.inputs')}
          hint={t('settingsPage.inputsHint')}
          addLabel={t('settingsPage.inputsAdd')}
          {...field('inputs')}
        />
      )}
    </>
  );
}
