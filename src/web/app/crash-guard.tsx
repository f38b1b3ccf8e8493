import { Component, type ReactNode } from 'react';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/splash.tsx';
import { text } from '../lib/text.ts';

/** Mostly meets a page whose code can't be fetched, because the server has been upgraded since. */
export class CrashGuard extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <EmptyState title={text('web.brokenTitle')} level="h1">
        <p>{text('web.broken')}</p>
        <Button onClick={() => location.reload()}>{text('web.tryAgain')}</Button>
      </EmptyState>
    );
  }
}
