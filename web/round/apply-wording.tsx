import { useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Passages } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { Diff } from '../content/diff.js';
import { pageOf } from '../links.js';
import { FormDialog } from '../ui/form-dialog.js';
import { ApprovalsAtStake } from './edit-document.js';
import { useRound } from './use-round.js';

/** Undefined if the passage is not in the file word for word, as when a link or bold type ends in it. */
function reworded(
  text: string,
  { quote = '', around, replacement = '' }: Item,
): string | undefined {
  const [place, another] = new Passages(text).find({ quote, around });
  const spaced = (words: string): string => words.replace(/\s+/g, ' ');
  if (!place || another || spaced(text.slice(place.start, place.end)) !== spaced(quote))
    return undefined;
  return text.slice(0, place.start) + replacement + text.slice(place.end);
}

/** Puts a suggestion's wording into the document, once the owner has seen what that changes. */
export function ApplyWording({ item }: { item: Item }): ReactNode {
  const { round, act, saveDocument } = useRound();
  const { text = '', content_hash = '' } = useQuery(queries.roundDocument(round)).data ?? {};
  const after = useMemo(() => reworded(text, item), [text, item.id]);
  if (after === undefined)
    return <Link href={pageOf.edit(pageOf.round(round.permanent_id))}>Apply by hand</Link>;

  return (
    <FormDialog
      label="Apply"
      title={`Apply ${item.id}`}
      look="link"
      done={`The document has the new wording, and ${item.id} is incorporated.`}
      onSubmit={async () => {
        await saveDocument(after, content_hash);
        await act('items/{item}/resolve', { status: 'incorporated' }, { item: item.id });
      }}
    >
      <Diff before={text} after={after} />
      <ApprovalsAtStake round={round} />
    </FormDialog>
  );
}
