import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { Dialog } from '../../kit/dialog.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { api, path } from '../../lib/api.ts';
import { useProject } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import styles from './console.module.css';

export function Attachment({ message, name }: { message: string; name: string }): ReactNode {
  const t = useText();
  const address = path`/console/${useProject().name}/files/${message}`;
  const [isOpen, setOpen] = useState(false);
  const { data, error } = useQuery({
    queryKey: [address],
    queryFn: ({ signal }) => api<{ text: string }>(address, { signal }),
    enabled: isOpen,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const download = (
    <a href={`${address}/download`} download={name}>
      {t('console.download')}
    </a>
  );
  return (
    <div className={styles.attachment}>
      <Button onClick={() => setOpen(true)}>{t('console.view', { name })}</Button>
      {download}
      {isOpen && (
        <Dialog title={name} actions={download} onClose={() => setOpen(false)}>
          <ErrorNotice error={error} />
          <textarea readOnly aria-label={name} className={styles.fileText} value={data?.text ?? ''} />
        </Dialog>
      )}
    </div>
  );
}
