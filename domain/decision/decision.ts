import { resolveReference } from '../document/references.js';
import { pathsOf } from '../round/record-documents.js';
import type { RoundRow } from '../round/schemas.js';
import type { Facts } from './facts.js';
import type { DecisionHeading, DecisionState, LoggedDecision } from './schemas.js';

export function isDecided(state: DecisionState): boolean {
  return state !== 'open' && state !== 'unknown' && state !== 'bypassed';
}

/** A decision, as its document or discussion and its records give it together. */
export interface Decision {
  heading: DecisionHeading;
  /** The document, or the latest record once the document is gone. */
  main: Facts;
  deciding: Facts | undefined;
  /** The last record that decided, or of a merge without approval. */
  latest: Facts | undefined;
  /** Oldest first. */
  records: Facts[];
}

/** `files` are all those about `path`. Undefined if there is none. */
export function decisionOf(path: string, files: Facts[]): Decision | undefined {
  const own = files.find(({ round }) => !round);
  const records = files
    .filter(({ round }) => round)
    .sort((a, b) => Date.parse(a.date ?? '') - Date.parse(b.date ?? ''));
  // A pull request that was not merged speaks only for a document that never came to be.
  const landed = records.filter(({ pull }) => pull?.isMerged !== false);
  const counting = own || landed.length > 0 ? landed : records;
  const main = own ?? counting.at(-1);
  if (!main) return undefined;

  const latest = counting.findLast(({ state }) => isDecided(state) || state === 'bypassed');
  const state = stateOf(own, latest, counting);
  // A superseded document was once approved. Any other record that disagrees did not decide this.
  const agrees = latest?.state === (state === 'superseded' ? 'approved' : state);
  const deciding = agrees ? latest : undefined;
  const dated = deciding ?? (own?.isStartDate ? undefined : own);
  const heading = {
    ...{ path, title: main.title, kind: main.kind, state },
    decided_at: isDecided(state) ? (dated?.date ?? null) : null,
    record: (deciding ?? records.at(-1))?.round?.record ?? null,
  };
  return { heading, main, deciding, latest, records };
}

function stateOf(
  own: Facts | undefined,
  latest: Facts | undefined,
  records: Facts[],
): DecisionState {
  // Whoever merged without approval could write any Status.
  if (latest?.state === 'bypassed' && own?.state !== 'superseded') return 'bypassed';
  if (own?.state === 'open' && latest?.pull?.isStatusDue) return latest.state;
  if (own && (own.stated || records.length === 0)) return own.state;
  if (!latest) return 'unknown';
  // It has no Status that could say that a later round left it with words which nobody signed.
  const isUnsigned = records.slice(records.indexOf(latest) + 1).some((one) => one.isRewritten);
  return own && latest.state === 'approved' && isUnsigned ? 'open' : latest.state;
}

/** The paths of the documents that are open again. One that a pull request would change still stands. */
export function reopenedBy(openRounds: RoundRow[]): string[] {
  return openRounds.flatMap(({ document, pull_request }) => (pull_request ? [] : document.path));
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
  decision: Decision,
  log: Linked[],
  openRounds: RoundRow[],
  isBound = false,
): LoggedDecision {
  const { heading, main, deciding, records } = decision;
  const open = openRounds.filter((round) => pathsOf(round).includes(heading.path));
  const underReview = new Set(reopenedBy(openRounds));
  const isReopened = underReview.has(heading.path);
  const current = log
    .map((other) => (underReview.has(other.path) ? { ...other, ...REOPENED } : other))
    // A decision under a policy is undone only under that policy.
    .map((other) =>
      isBound && other.kind !== heading.kind ? { ...other, supersedes: [] } : other,
    );
  const closed = records.flatMap(({ round, pull }) => (round ? roundEntry(round, pull) : []));
  const isUnsigned = isReopened || heading.state === 'bypassed';
  return {
    ...heading,
    ...(isReopened && REOPENED),
    summary: main.summary,
    exists: !main.round,
    signed: isUnsigned ? [] : (deciding?.signed ?? (main.round ? [] : main.signed)),
    objections: [...new Set([main, ...records])].flatMap(({ objections }) => objections),
    rounds: [...closed, ...open.map((round) => roundEntry(round))],
    ...linksOf(heading.path, main, current),
    warnings: [...main.warnings, ...oddsWithRecord(decision), ...aboutPulls(decision)],
  };
}

function roundEntry(round: RoundRow, pull?: Facts['pull']): LoggedDecision['rounds'][number] {
  const { permanent_id: id, outcome = null, opened_at, closed_at = null, record = null } = round;
  const pull_request = round.pull_request && {
    number: round.pull_request.number,
    url: round.pull_request.url,
  };
  return { id, outcome, opened_at, closed_at, record, pull_request, change: pull?.change };
}

function oddsWithRecord({ heading: { state }, latest }: Decision): string[] {
  if (state !== 'approved' || !latest || latest.state === 'approved') return [];
  return [`Its Status says that it is approved, but its last round ${latest.state} it.`];
}

function aboutPulls({ main, latest }: Decision): string[] {
  const did = ({ round, pull }: Facts): string =>
    `Pull request #${round?.document.key} ${pull?.change} it`;
  if (latest?.state === 'bypassed') return [`${did(latest)}, and was merged without approval.`];
  return main.pull?.isMerged && main.pull.change === 'deleted' ? [`${did(main)}.`] : [];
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
