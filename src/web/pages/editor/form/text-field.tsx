import type { ComponentProps, ReactNode } from 'react';
import type { Connection } from '../../../../api/openapi/replies/integrations.ts';
import type { Json } from '../../../../core/json.ts';
import { isApproved, useConnections } from '../../../common/connections.tsx';
import { Badge } from '../../../kit/badge.tsx';
import { useRight } from '../../../lib/project.ts';
import { useText } from '../../../lib/text.ts';
import {
  type Completion,
  completeName,
  isInBraces,
  type Option,
  siblingSteps,
} from '../checking/completions.ts';
import type { Outline } from '../checking/examine.ts';
import { useRunbooks } from '../project-data.ts';
import { useStepRenaming } from '../steps/use-renaming.ts';
import { useValue, useValueAt } from '../store.ts';
import { type FieldProps, Frame } from './frame.tsx';
import { isCode, isLong, isWide } from './presentation.ts';
import { SuggestingText } from './suggesting-text.tsx';
import { numberFrom, plainText, scalarFrom, scalarText } from './typed.ts';

type Props = FieldProps<'text' | 'number' | 'scalar'>;

export function TextField(props: Props): ReactNode {
  const { path, shape, field } = props;
  const [name, syntax] = [field && path.at(-1), 'syntax' in shape && shape.syntax];
  if (name === 'connection') return <ConnectionField {...props} />;
  if (syntax === 'runbook' && name !== 'slug') return <RunbookField {...props} />;
  if (syntax !== 'step') return <TypedField {...props} />;
  if (name === 'name') return <StepNameField {...props} />;
  const ends = name === 'poll' ? [] : [{ value: 'end' }];
  return <TypedField {...props} choices={(outline) => [...siblingSteps(outline, path), ...ends]} />;
}

function StepNameField(props: Props): ReactNode {
  return <TypedField {...props} onFinish={useStepRenaming(props.path)} />;
}

function ConnectionField(props: Props): ReactNode {
  const t = useText();
  const isHttp = useValueAt([...props.path.slice(0, -1), 'type'], (type) => type === 'http');
  const connections = useConnections()?.filter(({ type }) => (type === 'http') === isHttp) ?? [];
  const [name] = useValue(props.path);
  const chosen = connections.find((connection) => connection.name === name);
  const detailOf = (connection: Connection): string =>
    connection.type === 'aws'
      ? [t(`web.mode_${connection.mode}`), connection.region].filter(Boolean).join(' · ')
      : connection.base_url;
  const mayUseApproved = useRight('administer');
  const offered = connections.filter((connection) => mayUseApproved || !isApproved(connection));
  return (
    <TypedField
      {...props}
      help={
        chosen ? (
          <Badge tone={isApproved(chosen) ? 'attention' : 'neutral'}>{detailOf(chosen)}</Badge>
        ) : (
          props.help
        )
      }
      choices={() => offered.map((connection) => ({ value: connection.name, detail: detailOf(connection) }))}
    />
  );
}

function RunbookField(props: Props): ReactNode {
  const runbooks = useRunbooks() ?? [];
  return (
    <TypedField
      {...props}
      choices={() => runbooks.map(({ slug, name }) => ({ value: slug, detail: name }))}
    />
  );
}

interface TypedProps extends Props {
  choices?(outline: Outline): Option[];
  onFinish?(): void;
}

function TypedField({ choices, onFinish, ...props }: TypedProps): ReactNode {
  const { path, shape, field } = props;
  const [value, setValue] = useValue(path);
  const isScalar = shape.kind === 'scalar';
  const syntax = 'syntax' in shape ? shape.syntax : isScalar && 'template';
  const text = isScalar ? scalarText(value) : plainText(value);
  const name = field ? String(path.at(-1)) : '';

  function read(typed: string): Json | undefined {
    if (typed === '' && field) return undefined;
    if (shape.kind === 'number') return numberFrom(typed);
    return isScalar ? scalarFrom(typed) : typed;
  }

  function complete(before: string, outline: Outline): Completion | undefined {
    const isName = syntax === 'expression' || (syntax === 'template' && isInBraces(before));
    if (isName) return completeName(before, outline, path);
    const all = choices?.(outline) ?? [];
    const isChosen = all.some((option) => option.value === text);
    const matches = ({ value, detail }: Option): boolean =>
      isChosen ? value !== text : `${value} ${detail ?? ''}`.toLowerCase().includes(text.toLowerCase());
    return { from: 0, to: text.length, options: all.filter(matches) };
  }

  const look: ComponentProps<'textarea'> = isCode(name, shape)
    ? { spellCheck: false, autoCapitalize: 'off', translate: 'no' }
    : {};
  return (
    <Frame {...props} layout={isWide(name, shape) ? 'wide' : 'narrow'}>
      {(control) => (
        <SuggestingText
          {...look}
          {...control}
          value={text}
          placeholder={typeof field?.fallback === 'object' ? undefined : plainText(field?.fallback)}
          aria-required={field?.isRequired}
          isMultiline={isLong(name) || text.includes('\n')}
          rows={isLong(name) && (name !== 'description' || path.length === 1) ? 3 : 1}
          complete={syntax === 'expression' || syntax === 'template' || choices ? complete : undefined}
          onFinish={onFinish}
          onChange={(typed) => setValue(read(typed))}
        />
      )}
    </Frame>
  );
}
