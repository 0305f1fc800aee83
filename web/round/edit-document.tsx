import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { Round } from '../../domain/round/schemas.js';
import { approves } from '../../domain/round/tally.js';
import { listed } from '../../domain/words.js';
import { Diff } from '../content/diff.js';
import { Writing } from '../editor/writing.js';
import { queries } from '../api/queries.js';
import { pageOf } from '../links.js';
import { Card } from '../ui/card.js';
import { Loaded } from '../ui/loaded.js';
import { Notice } from '../ui/notice.js';
import { PageHeader } from '../ui/page.js';
import { LoadedRound } from './loaded-round.js';
import { useRound } from './use-round.js';

/** Says whose approval a change of the words would cost. */
export function ApprovalsAtStake({ round }: { round: Round }): ReactNode {
  const signers = round.stakeholders.filter(approves).map(({ login }) => login);
  if (signers.length === 0) return null;
  return (
    <Notice tone="warn">
      A change of the words means that {listed(signers)} must approve again. They will see what has
      changed.
    </Notice>
  );
}

function Editor(): ReactNode {
  const { round, isOpen, leads, saveDocument } = useRound();
  const { title, path } = round.document;
  const [search] = useSearchParams();
  const item = round.items.find(({ id }) => id === search.get('item'));
  const page = pageOf.round(round.permanent_id);
  return (
    <>
      <PageHeader
        title={`Edit “${title}”`}
        parent={{ href: page, label: 'The round' }}
        name={path}
      />
      {!leads && (
        <Notice tone="warn">
          {isOpen
            ? `Only ${round.owner} and the admins can save an edit. You can suggest new wording on the round's page.`
            : 'This round has closed, so an edit cannot be saved in it.'}
        </Notice>
      )}
      <Loaded query={useQuery(queries.roundDocument(round))}>
        {({ text, content_hash, why_not }) => (
          <Writing
            title="Your edit of the document"
            {...{ path, page }}
            current={{ text, revision: content_hash }}
            startAt={item?.quote ? { quote: item.quote, around: item.around } : undefined}
            save={async (mine) => void (await saveDocument(mine.text, mine.revision))}
          >
            {why_not && <Notice tone="warn">{why_not}</Notice>}
            {item?.quote && item.replacement !== undefined && (
              <Card title={`${item.author} suggests, in ${item.id}`}>
                <Diff before={item.quote} after={item.replacement} />
              </Card>
            )}
            {isOpen && <ApprovalsAtStake round={round} />}
          </Writing>
        )}
      </Loaded>
    </>
  );
}

export function EditRoundDocument({ id }: { id: string }): ReactNode {
  return (
    <LoadedRound id={id}>
      <Editor />
    </LoadedRound>
  );
}
