import { resolveReference } from '../document/references.js';
import type { RoundRow } from '../round/schemas.js';
import type { Facts } from './facts.js';
import type { DecisionHeading, DecisionState, LoggedDecision } from './schemas.js';

export function isDecided(state: DecisionState): boolean {
  return state !== 'open' && state !== 'unknown';
}

/** A decision, as its document or discussion and its records give it together. */
export interface Decision {
  heading: DecisionHeading;
  /** The document, or the latest record once the document is gone. */
  main: Facts;
  deciding: Facts | undefined;
  /** Oldest first. */
  records: Facts[];
}

/** `files` are all those about `path`. Undefined if there is none. */
export function decisionOf(path: string, files: Facts[]): Decision | undefined {
  const own = files.find(({ round }) => !round);
  const records = files
    .filter(({ round }) => round)
    .sort((a, b) => Date.parse(a.date ?? '') - Date.parse(b.date ?? ''));
  const main = own ?? records.at(-1);
  if (!main) return undefined;

  const latest = records.findLast((record) => isDecided(record.state));
  const state =
    own && (own.stated || records.length === 0) ? own.state : (latest?.state ?? 'unknown');
  // A superseded document was once approved. Any other record that disagrees did not decide this.
  const deciding =
    latest?.state === (state === 'superseded' ? 'approved' : state) ? latest : undefined;
  const dated = deciding ?? (own?.isStartDate ? undefined : own);
  const heading = {
    ...{ path, title: main.title, kind: main.kind, state },
    decided_at: isDecided(state) ? (dated?.date ?? null) : null,
    record: (deciding ?? records.at(-1))?.round?.record ?? null,
  };
  return { heading, main, deciding, records };
}

/** What an open round makes of a decision, whatever its files say. */
export const REOPENED = { state: 'open', decided_at: null } as const;

/** For the order of the log: when it was decided, or else the last date that is known of it. */
export function timeOf({ heading, main, records }: Decision): number {
  return Date.parse(heading.decided_at ?? records.at(-1)?.date ?? main.date ?? '') || 0;
}

/** A decision in the log, with the references that it makes. */
export interface Linked extends Pick<DecisionHeading, 'path' | 'title' | 'kind' | 'state'> {
  supersedes: string[];
  supersededBy: string[];
}

/** `log` is every decision, and `openRounds` every open round. `isBound`: its kind has a policy. */
export function describeDecision(
  { heading, main, deciding, records }: Decision,
  log: Linked[],
  openRounds: RoundRow[],
  isBound = false,
): LoggedDecision {
  const open = openRounds.filter(({ document }) => document.path === heading.path);
  const underReview = new Set(openRounds.map(({ document }) => document.path));
  const current = log
    .map((other) => (underReview.has(other.path) ? { ...other, ...REOPENED } : other))
    // A decision under a policy is undone only under that policy.
    .map((other) =>
      isBound && other.kind !== heading.kind ? { ...other, supersedes: [] } : other,
    );
  const rounds = [...records.flatMap(({ round }) => round ?? []), ...open];
  return {
    ...heading,
    ...(open.length > 0 && REOPENED),
    summary: main.summary,
    exists: !main.round,
    signed: open.length > 0 ? [] : (deciding?.signed ?? (main.round ? [] : main.signed)),
    objections: [...new Set([main, ...records])].flatMap(({ objections }) => objections),
    rounds: rounds.map(({ permanent_id, outcome, opened_at, closed_at, record }) => ({
      ...{ id: permanent_id, outcome: outcome ?? null, opened_at },
      ...{ closed_at: closed_at ?? null, record: record ?? null },
    })),
    ...linksOf(heading.path, main, current),
    warnings: [...main.warnings, ...oddsWithRecord(heading, records)],
  };
}

function oddsWithRecord({ state }: DecisionHeading, records: Facts[]): string[] {
  const last = records.findLast((record) => isDecided(record.state))?.state ?? state;
  if (state !== 'approved' || last === 'approved') return [];
  return [`Its Status says that it is approved, but its last round ${last} it.`];
}

/** Either of two documents may say that one supersedes the other. A mere proposal supersedes nothing yet. */
function linksOf(
  path: string,
  own: Facts,
  log: Linked[],
): Pick<LoggedDecision, 'supersedes' | 'superseded_by'> {
  const titles = new Map(log.map((other) => [other.path, other.title]));
  const paths = new Set(titles.keys());
  // Finding a number reads every path, so a reference is first tried against this one alone.
  const leadsHere = (reference: string, from: string): boolean =>
    [new Set([path]), paths].every((among) => resolveReference(reference, from, among) === path);
  const links = (
    written: string[],
    backwards: (other: Linked) => string[],
  ): LoggedDecision['supersedes'] => {
    const named = written.map((reference) => {
      const found = resolveReference(reference, path, paths) ?? null;
      return { path: found, title: titles.get(found ?? '') ?? reference };
    });
    const naming = log
      .filter((other) => backwards(other).some((to) => leadsHere(to, other.path)))
      .map((other) => ({ path: other.path, title: other.title }));
    const all = [...named, ...naming].filter((link) => link.path !== path);
    return [...new Map(all.map((link) => [link.path ?? link.title, link])).values()];
  };
  return {
    supersedes: links(own.supersedes, (other) => other.supersededBy),
    superseded_by: links(own.supersededBy, ({ state, supersedes }) =>
      state === 'approved' || state === 'superseded' ? supersedes : [],
    ),
  };
}
