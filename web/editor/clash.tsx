import { useMemo, useState, type ReactNode } from 'react';
import { Diff } from '../content/diff.js';
import type { Look } from '../ui/badge.js';
import { Choice } from '../ui/fields.js';
import {
  bothListed,
  bothOf,
  mergeEdits,
  mergeField,
  type MergedPart,
  type Overlap,
} from './merge.js';
import type { Version } from './use-edit.js';

type Side = 'both' | 'mine' | 'theirs';

const SIDES: [Side, Look][] = [
  ['both', { label: 'Both', tone: 'accent' }],
  ['mine', { label: 'Yours', tone: 'accent' }],
  ['theirs', { label: 'Theirs', tone: 'accent' }],
];

interface ClashProps {
  base: Version;
  mine: Version;
  theirs: Version;
  onMerge(merged: Omit<Version, 'revision'>): void;
}

function Wording({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div>
      <h3 className="eyebrow">{label}</h3>
      <div className="diff" dir="auto">
        {text.trim() || <i className="muted">Deleted</i>}
      </div>
    </div>
  );
}

/** Shows what someone else has saved meanwhile, and lets the writer take it into their own text. */
export function Clash({ base, mine, theirs, onMerge }: ClashProps): ReactNode {
  const parts = useMemo(
    () => mergeEdits(mine.text, base.text, theirs.text),
    [mine.text, base.text, theirs.text],
  );
  // By the words themselves, since typing on can add an overlap before this one.
  const [sides, setSides] = useState<Record<string, Side>>({});
  const sideOf = (overlap: object): Side => sides[JSON.stringify(overlap)] ?? 'both';
  const fields = Object.entries(theirs.fields ?? {}).map(([label, value]) => ({
    label,
    part: mergeField(mine.fields?.[label] ?? '', base.fields?.[label] ?? '', value),
  }));
  const overlaps = [...fields.map(({ part }) => part), ...parts].filter(
    (part) => typeof part !== 'string',
  );
  const changed = Object.entries(theirs.fields ?? {}).filter(
    ([label, value]) => value !== base.fields?.[label],
  );

  function merge(): void {
    const chosen = (part: MergedPart, both: (overlap: Overlap) => string): string =>
      typeof part === 'string' ? part : { ...part, both: both(part) }[sideOf(part)];
    onMerge({
      text: parts.map((part) => chosen(part, bothOf)).join(''),
      fields:
        theirs.fields &&
        Object.fromEntries(fields.map(({ label, part }) => [label, chosen(part, bothListed)])),
    });
  }

  return (
    <section className="card stack clash warn" aria-label="Another edit">
      <div role="alert">
        <h2>Another edit was saved while you were writing</h2>
        <p>Your text is safe. Take their changes into it, and then save.</p>
      </div>
      {changed.map(([label, value]) => (
        <p key={label}>
          {label} is now “{value}”.
        </p>
      ))}
      {base.text !== theirs.text && <Diff before={base.text} after={theirs.text} />}
      {overlaps.map((overlap, index) => (
        <div key={index} className="stack tight">
          <div className="halves">
            <Wording label="Yours" text={overlap.mine} />
            <Wording label="Theirs" text={overlap.theirs} />
          </div>
          <Choice
            label={`You both changed this. What stays${overlaps.length > 1 ? ` in place ${index + 1}` : ''}?`}
            options={SIDES}
            value={sideOf(overlap)}
            onChange={(side) => setSides({ ...sides, [JSON.stringify(overlap)]: side })}
          />
        </div>
      ))}
      <div className="buttons">
        <button type="button" className="button primary" onClick={merge}>
          Merge the two edits
        </button>
      </div>
    </section>
  );
}
