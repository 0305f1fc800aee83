import type { ReactNode } from 'react';
import { PageHeader } from '../ui/page.js';
import { fileName } from '../words.js';
import { DocsStaleness } from '../diagram/docs-staleness.js';
import { WorkspaceFile } from './markdown.js';

export function FilePage({ path }: { path: string }): ReactNode {
  return (
    <>
      <PageHeader title={fileName(path)}>{path}</PageHeader>
      <div className="card sheet">
        {/(^|\/)product-docs\/workflows\/(.+\/)?workflow\.md$/.test(path) && (
          <DocsStaleness document={path} />
        )}
        <WorkspaceFile path={path} />
      </div>
    </>
  );
}
