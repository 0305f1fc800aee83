import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client.js';
import { queries, refreshAfter } from '../api/queries.js';
import type { Version } from '../editor/use-edit.js';
import { Writing } from '../editor/writing.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Notice } from '../ui/notice.js';
import { LoadedPage, PageHeader } from '../ui/page.js';

export function EditProposal({ path }: { path: string }): ReactNode {
  const { login } = useSession();
  const page = pageOf.discussion(path);

  async function save({ text, fields, revision }: Version): Promise<void> {
    const participants = fields?.Participants?.split(',').flatMap((name) => name.trim() || []);
    const body = { author: login, body: text, title: fields?.Title, participants, revision };
    const saving = api.put('/v1/discussions/{path}/proposal', { path, body });
    await refreshAfter(saving, ['discussion', path]);
  }

  return (
    <LoadedPage noun="discussion" query={useQuery(queries.discussion(path))}>
      {({ body, votes, metadata, proposal_revision, editable }) => (
        <>
          <PageHeader
            title="Edit the proposal"
            parent={{ href: page, label: 'The discussion' }}
            name={path}
          />
          {!editable && (
            <Notice tone="warn">This discussion is decided, so an edit cannot be saved.</Notice>
          )}
          <Writing
            title="Your edit of the proposal"
            {...{ path, page, save }}
            current={{
              text: body,
              fields: { Title: metadata.title, Participants: metadata.participants.join(', ') },
              revision: proposal_revision,
            }}
          >
            {votes.some(({ vote }) => vote === 'READY') && (
              <Notice tone="warn">
                A change of the words means that those who voted Ready must vote again.
              </Notice>
            )}
          </Writing>
        </>
      )}
    </LoadedPage>
  );
}
