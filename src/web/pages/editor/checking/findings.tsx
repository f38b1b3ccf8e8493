import { CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { Badge } from '../../../kit/badge.tsx';
import { useText } from '../../../lib/text.ts';
import styles from '../editor.module.css';
import { useEditor, useStore } from '../store.ts';
import type { Finding } from './examine.ts';

/** Whether a place in the definition, written as `steps[2].url`, belongs to some part of the page. */
export type Claim = (place: string) => boolean;

export function useFindings(claims: Claim): Finding[] {
  // As text, so that a finding elsewhere redraws nothing here.
  return JSON.parse(
    useEditor((store) => JSON.stringify(store.state().findings.filter(({ path }) => claims(path)))),
  );
}

export function Findings({ findings }: { findings: readonly Finding[] }): ReactNode {
  return findings.map(({ path, message, isWarning }) => (
    <p key={path + message} className={styles.finding} data-tone={isWarning ? 'attention' : 'danger'}>
      {isWarning ? <TriangleAlert size={14} /> : <CircleAlert size={14} />}
      {message}
    </p>
  ));
}

export function Counts({ claims }: { claims: Claim }): ReactNode {
  const t = useText();
  const findings = useFindings(claims);
  const warnings = findings.filter(({ isWarning }) => isWarning).length;
  const kinds = [
    { tone: 'danger', Icon: CircleAlert, key: 'editorPage.problems', count: findings.length - warnings },
    { tone: 'attention', Icon: TriangleAlert, key: 'editorPage.warnings', count: warnings },
  ] as const;
  return kinds.map(
    ({ tone, Icon, key, count }) =>
      count > 0 && (
        <Badge key={tone} tone={tone}>
          <Icon size={12} />
          <span aria-hidden>{count}</span>
          <span className="visually-hidden">{t(key, { count })}</span>
        </Badge>
      ),
  );
}

/** Whether a part is unfolded. It unfolds by itself when a place in it is sought. */
export function useUnfolded(claims: Claim, atFirst: boolean): [boolean, (isOpen: boolean) => void] {
  const [isOpen, setOpen] = useState(atFirst);
  if (useIsSought(claims) && !isOpen) setOpen(true);
  return [isOpen, setOpen];
}

/** For an element whose control takes the focus when its place is sought. */
export function useSoughtFocus<Box extends HTMLElement>(claims: Claim): RefObject<Box | null> {
  const [store, box, isSought] = [useStore(), useRef<Box>(null), useIsSought(claims)];
  useEffect(() => {
    if (!isSought) return;
    const control = ['textarea, input', 'select, button']
      .map((kinds) => box.current?.querySelector<HTMLElement>(kinds))
      .find(Boolean);
    control?.focus({ preventScroll: true });
    control?.scrollIntoView({ block: 'center' });
    store.seek(undefined);
  }, [isSought, store, box]);
  return box;
}

function useIsSought(claims: Claim): boolean {
  return useEditor((store) => {
    const { sought } = store.state();
    return sought !== undefined && claims(sought);
  });
}
