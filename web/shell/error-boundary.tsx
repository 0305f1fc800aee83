import { Component, type ReactNode } from 'react';
import { LoadFailure } from '../ui/loaded.js';
import { PageHeader } from '../ui/page.js';

interface State {
  error?: Error;
}

/** A fault in one page leaves the others within reach. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <>
        <PageHeader title="This page cannot be shown" />
        <LoadFailure error={error} retry={() => location.reload()} />
      </>
    );
  }
}
