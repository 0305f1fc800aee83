import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { numberedKey } from '../../domain/document/heading.js';
import type { Item, Round } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { Card } from '../ui/card.js';
import { Checkbox } from '../ui/fields.js';
import { LongList } from '../ui/long-list.js';
import { Empty, Notice } from '../ui/notice.js';
import { ItemEntry } from './item.js';
import { usePassages, type ReadDocument } from './use-passages.js';
import { useRound } from './use-round.js';

/** Two spellings of a heading are one section, and `1.1 Goals` and `2.1 Goals` are two. */
function sectionKey({ section, heading = section, place }: Item): string {
  const key = heading === undefined ? '' : numberedKey(heading);
  return place ? `${place.path}\n${key}` : key;
}

function sectionTitle({ section, heading = section, place }: Item, round: Round): string {
  const whole = `The whole ${round.pull_request ? 'pull request' : 'document'}`;
  return [place?.path, heading].filter(Boolean).join(': ') || whole;
}

/** Items that name no section come last. */
function bySection(items: Item[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(sectionKey(item)) ?? [];
    group.push(item);
    groups.set(sectionKey(item), group);
  }
  return [...groups].sort(([a], [b]) => Number(a === '') - Number(b === ''));
}

function Section({ items, places }: { items: Item[]; places?: ReadDocument['places'] }): ReactNode {
  const { round } = useRound();
  const ids = new Set(items.map(({ id }) => id));
  const conflict = round.digest?.conflicts.find((found) => found.items.some((id) => ids.has(id)));
  return (
    <Card title={items[0] ? sectionTitle(items[0], round) : ''} count={items.length}>
      {conflict && (
        <Notice tone="warn">
          {conflict.authors.join(' and ')} may disagree here: see {conflict.items.join(', ')}.
        </Notice>
      )}
      <LongList items={items} first={20} className="thread">
        {(item) => <ItemEntry key={item.id} item={item} places={places?.get(item.id)} />}
      </LongList>
    </Card>
  );
}

export function Items(): ReactNode {
  const { round } = useRound();
  const [onlyOpen, setOnlyOpen] = useState(false);
  const enabled = !round.pull_request && round.items.some(({ quote }) => quote);
  const { data } = useQuery({ ...queries.roundDocument(round), enabled });
  const text = enabled ? data?.text : undefined;
  const { places } = usePassages(text ?? '');
  const open = round.items.filter(({ status }) => status === 'open');
  if (round.items.length === 0) {
    return (
      <div className="card">
        <Empty icon="comment" title="No feedback yet">
          Each point that someone raises is listed here, under its section.
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div className="spread">
        <p className="muted">
          {open.length} of {round.items.length} open
        </p>
        <Checkbox label="Hide resolved" onChange={({ target }) => setOnlyOpen(target.checked)} />
      </div>
      <LongList items={bySection(onlyOpen ? open : round.items)} first={20} className="stack">
        {([key, items]) => (
          <li key={key}>
            <Section items={items} places={text === undefined ? undefined : places} />
          </li>
        )}
      </LongList>
    </>
  );
}
