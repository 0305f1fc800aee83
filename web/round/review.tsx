import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { problemOf } from '../../client/client.js';
import type { Item } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { FileText, RenderedDocument, Source } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { Card } from '../ui/card.js';
import { Checkbox } from '../ui/fields.js';
import { Loaded } from '../ui/loaded.js';
import { LongList } from '../ui/long-list.js';
import { Notice } from '../ui/notice.js';
import { ItemEntry } from './item.js';
import { Margin } from './margin.js';
import { SelectionTools } from './selection-tools.js';
import { usePassages } from './use-passages.js';
import { useRound } from './use-round.js';

function Annotated({ text }: { text: string }): ReactNode {
  const { round, isOpen } = useRound();
  const read = usePassages(text);
  const [showsResolved, setShowsResolved] = useState(!isOpen);
  const quoting = round.items.filter(({ quote }) => quote);
  const shown = quoting.filter(({ status }) => showsResolved || status === 'open');
  const isPlaced = ({ id }: Item): boolean => read.places.get(id)?.length === 1;
  const [placed, adrift] = [shown.filter(isPlaced), shown.filter((item) => !isPlaced(item))];
  const tools = (
    <>
      {isOpen && <span className="muted">Select text to comment on it.</span>}
      {quoting.some(({ status }) => status !== 'open') && (
        <Checkbox
          label="Show resolved"
          checked={showsResolved}
          onChange={({ target }) => setShowsResolved(target.checked)}
        />
      )}
    </>
  );
  return (
    <>
      <Card title={round.document.path} className="sheet" action={tools}>
        <div className={placed.length > 0 ? 'review has-notes' : 'review'}>
          <RenderedDocument rendering={read.rendering} />
          <Margin items={placed} read={read} />
          {isOpen && <SelectionTools root={read.rendering.root} page={read.page} />}
        </div>
        {/* An approval is for all the words, also those in comments, which no page shows. */}
        <Source label="The Markdown, with any hidden comments" text={text} />
      </Card>
      {adrift.length > 0 && (
        <Card title="Feedback without a place in the text" count={adrift.length}>
          <LongList items={adrift} first={10} className="thread">
            {(item) => <ItemEntry key={item.id} item={item} places={read.places.get(item.id)} />}
          </LongList>
        </Card>
      )}
    </>
  );
}

/** The round's document, with the feedback on its passages beside them. */
export function Review(): ReactNode {
  const { round, isOpen } = useRound();
  const query = useQuery(queries.roundDocument(round));
  const today = <Link href={pageOf.file(round.document.path)}>Read the file as it is today</Link>;
  if (problemOf(query.error)?.code === 'version_gone')
    return (
      <Notice tone="neutral">
        The file has changed since this round, whose text was not kept. {today}
      </Notice>
    );
  return (
    <Loaded query={query}>
      {({ text, current, details }) => (
        <>
          {!current && !isOpen && (
            <Notice tone="neutral">
              This is the text that the round ended with, and the file has changed since. {today}
            </Notice>
          )}
          <Annotated text={text} />
          {/* An approval also covers the file beside the document, such as a KEP's kep.yaml. */}
          {details && (
            <Card title={details.path} className="sheet">
              <FileText {...details} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
