import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { Passages } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { Diff } from '../content/diff.js';
import { render } from '../content/render.js';
import { pageOf } from '../links.js';
import { Dialog } from '../ui/form-dialog.js';
import { ApprovalsAtStake } from './edit-document.js';
import { useRound } from './use-round.js';

function lettersShown(text: string): number {
  return render(text, '', true).root.textContent.replace(/\s/g, '').length;
}

/** Undefined unless the passage is in the file word for word, and the Markdown around it stays whole. */
function reworded(
  text: string,
  { quote = '', around, replacement = '' }: Item,
): string | undefined {
  const [place, another] = new Passages(text).find({ quote, around });
  const spaced = (words: string): string => words.replace(/\s+/g, ' ');
  if (!place || another || spaced(text.slice(place.start, place.end)) !== spaced(quote))
    return undefined;
  const after = text.slice(0, place.start) + replacement + text.slice(place.end);
  const growth = lettersShown(replacement) - quote.replace(/\s/g, '').length;
  return lettersShown(after) === lettersShown(text) + growth ? after : undefined;
}

/** Puts a suggestion's wording into the document, once the owner has seen what that changes. */
export function ApplyWording({ item }: { item: Item }): ReactNode {
  const { round, act, saveDocument } = useRound();
  const { data } = useQuery(queries.roundDocument(round));
  const [edit, setEdit] = useState<{ text: string; content_hash: string; after?: string }>();
  const dialog = { title: `Apply ${item.id}`, onClose: () => setEdit(undefined) };

  async function apply(after: string, contentHash: string): Promise<void> {
    await saveDocument(after, contentHash);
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
          onSubmit={async () => navigate(pageOf.edit(pageOf.round(round.permanent_id)))}
        >
          <p>
            This has to be done by hand, because the passage has changed or has formatting in it.
            The suggestion is:
          </p>
          <Diff before={item.quote ?? ''} after={item.replacement ?? ''} />
        </Dialog>
      )}
    </>
  );
}
