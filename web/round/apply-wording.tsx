import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { Item } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { Diff } from '../content/diff.js';
import { pageOf } from '../links.js';
import { Dialog } from '../ui/form-dialog.js';
import { ApprovalsAtStake } from './edit-document.js';
import { reworded } from './reword.js';
import { useRound } from './use-round.js';

/** Puts a suggestion's wording into the document, once the owner has seen what that changes. */
export function ApplyWording({ item }: { item: Item }): ReactNode {
  const { round, act, saveDocument } = useRound();
  const { data } = useQuery(queries.roundDocument(round));
  const [edit, setEdit] = useState<{ text: string; content_hash: string; after?: string }>();
  const dialog = { title: `Apply ${item.id}`, onClose: () => setEdit(undefined) };

  async function apply(after: string, contentHash: string): Promise<void> {
    const { document } = await saveDocument(after, contentHash);
    if (document.content_hash === contentHash)
      throw new Error('No word has changed. The Status and the deadline are for Plenum to write.');
    await act('items/{item}/resolve', { status: 'incorporated' }, { item: item.id });
  }

  return (
    <>
      <button
        type="button"
        className="link"
        aria-haspopup="dialog"
        aria-label={dialog.title}
        onClick={() => setEdit(data && { ...data, after: reworded(data.text, item) })}
      >
        Apply
      </button>
      {edit?.after !== undefined && (
        <Dialog
          {...dialog}
          submit="Apply"
          done={`The document has the new wording, and ${item.id} is incorporated.`}
          onSubmit={() => apply(edit.after ?? '', edit.content_hash)}
        >
          <Diff before={edit.text} after={edit.after} />
          <ApprovalsAtStake round={round} />
        </Dialog>
      )}
      {edit && edit.after === undefined && (
        <Dialog
          {...dialog}
          submit="Edit the document"
          onSubmit={async () =>
            navigate(`${pageOf.edit(pageOf.round(round.permanent_id))}?item=${item.id}`)
          }
        >
          <p>
            Plenum cannot put this in by itself: either the passage has changed, or the new wording
            would upset the formatting around it. The editor will show the suggestion.
          </p>
          <Diff before={item.quote ?? ''} after={item.replacement ?? ''} />
        </Dialog>
      )}
    </>
  );
}
