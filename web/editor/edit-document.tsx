import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client.js';
import { queries, refreshAfter } from '../api/queries.js';
import { pageOf } from '../links.js';
import { Notice } from '../ui/notice.js';
import { LoadedPage, PageHeader } from '../ui/page.js';
import { fileName } from '../words.js';
import type { Version } from './use-edit.js';
import { Writing } from './writing.js';

/** For a document that is in no round. */
export function EditDocument({ path }: { path: string }): ReactNode {
  const query = useQuery(queries.document(path));
  const page = pageOf.decision(path);

  async function save({ text, revision }: Version): Promise<void> {
    const saving = api.put('/v1/documents/{path}', { path, body: { text, revision } });
    await refreshAfter(saving, ['document', path], ['decision', path], ['file', path]);
  }

  return (
    <LoadedPage noun="document" query={query}>
      {({ text, revision, why_not, round }) => (
        <>
          <PageHeader
            title={`Edit ${fileName(path)}`}
            parent={{ href: page, label: 'The document' }}
            name={path}
          />
          {why_not && (
            <Notice tone="warn">
              {why_not} {round && <Link href={pageOf.round(round)}>Go to the open round</Link>}
            </Notice>
          )}
          <Writing
            title="Your edit of the document"
            {...{ path, page, save }}
            current={{ text, revision }}
          />
        </>
      )}
    </LoadedPage>
  );
}
