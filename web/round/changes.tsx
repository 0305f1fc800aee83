import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Round, Stakeholder } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { Diff } from '../content/diff.js';
import { Card } from '../ui/card.js';
import { Select } from '../ui/fields.js';
import { Loaded } from '../ui/loaded.js';
import { localTime } from '../ui/time.js';
import { useRound } from './use-round.js';
import { useSeats } from './use-seats.js';

type RoundVersion = NonNullable<Round['versions']>[number];

/** Between two contents of the round, by their hashes. */
function VersionDiff({ from, to }: { from: string; to: string }): ReactNode {
  const { permanent_id } = useRound().round;
  const earlier = useQuery(queries.roundVersion(permanent_id, from));
  const later = useQuery(queries.roundVersion(permanent_id, to));
  return (
    <Loaded query={earlier}>
      {(before) => (
        <Loaded query={later}>
          {(after) => (
            <div className="stack tight">
              <Diff before={before.text} after={after.text} />
              {after.details && before.details?.text !== after.details.text && (
                <>
                  <h3>{after.details.path}</h3>
                  <Diff before={before.details?.text ?? ''} after={after.details.text} />
                </>
              )}
            </div>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

/** One side of a unified diff, whose hunks are headed by their section. */
function sideOf(diff: string, otherSide: '+' | '-'): string {
  return diff
    .split('\n')
    .filter((line) => !line.startsWith(otherSide))
    .map((line) => line.replace(/^[ +-]/, '').replace(/^@@ (.*) @@$/, 'In $1:'))
    .join('\n');
}

/** What has changed since the stale approval in this seat. A pull request's round keeps only the diff. */
export function Changes({ seat }: { seat: Stakeholder }): ReactNode {
  const { changes, versions, document } = useRound().round;
  const isSigned = ({ content_hash }: { content_hash: string }): boolean =>
    content_hash === seat.content_hash;
  const [version, diff] = [versions?.find(isSigned), changes?.find(isSigned)?.diff];
  if (!seat.stale || !(version || diff)) return null;
  return (
    <Card title="Changed since the approval">
      {version ? (
        <VersionDiff from={version.content_hash} to={document.content_hash} />
      ) : (
        <Diff before={sideOf(diff ?? '', '+')} after={sideOf(diff ?? '', '-')} />
      )}
    </Card>
  );
}

/** Compares any two versions, and starts from the reader's approval if the text has left that behind. */
export function Versions(): ReactNode {
  const { round, me } = useRound();
  const { versions = [] } = round;
  const seat = useSeats().decided ?? me;
  const [chosen, choose] = useState<{ from?: string; to?: string }>({});
  const approved = versions.findLast(({ content_hash }) => content_hash === seat?.content_hash);
  const numbered = (number?: string): RoundVersion | undefined =>
    versions.find((version) => String(version.number) === number);
  const from = numbered(chosen.from) ?? (seat?.stale ? approved : undefined) ?? versions.at(-2);
  const to = numbered(chosen.to) ?? versions.at(-1);
  if (!from || !to) return null;

  const options = versions.map((version): [string, string] => {
    const { number, since, by } = version;
    const facts = [
      localTime(since),
      by && `by ${by}`,
      version === approved && 'which you approved',
    ];
    return [String(number), `${number}. ${facts.filter(Boolean).join(', ')}`];
  });
  return (
    <Card title="What changed">
      <div className="stack">
        <div className="field-row">
          <Select
            label="From"
            options={options}
            value={from.number}
            onChange={({ target }) => choose({ ...chosen, from: target.value })}
          />
          <Select
            label="To"
            options={options}
            value={to.number}
            onChange={({ target }) => choose({ ...chosen, to: target.value })}
          />
        </div>
        <VersionDiff
          key={`${from.number} ${to.number}`}
          from={from.content_hash}
          to={to.content_hash}
        />
      </div>
    </Card>
  );
}
