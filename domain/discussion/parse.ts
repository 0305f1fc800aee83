import { BUILT_IN_TEMPLATES, DEFAULT_TEMPLATE } from './built-in-templates.js';
import { awaitedMentions, leftAfterPinning, readComments } from './comments.js';
import { unlessHeld, type Verdict, votingRule } from './consensus.js';
import type { Change, Discussion, Metadata } from './discussion.js';
import { doubtfulNames } from './doubtful-names.js';
import { doubtfulVotes, faultyVotes, unclearObjections } from './doubtful-votes.js';
import type { Entry, Warning } from './format/entry.js';
import { type Head, readHead } from './format/header.js';
import { readThread, type Thread, trimPassage } from './format/thread.js';
import { fullName } from './full-name.js';
import { ItemLedger } from './items.js';
import { proposalOf, revisionOf } from './proposal.js';
import { type Cast, type Roster, rosterOf } from './roster.js';
import type { Template } from './template.js';
import { currentPhaseTest, latestBallots, seatsOf, summarizeVotes } from './votes.js';
import { rejectAmong, votesIn } from './written-vote.js';

export const OPEN = 'OPEN';
const EDITABLE = [OPEN, 'DRAFT'];

export interface ParseContext extends Cast {
  /** The template that the file names, if it is not a built-in one. */
  template?: Template | undefined;
}

/** A discussion with what its votes call for. */
export interface Reading {
  discussion: Discussion;
  verdict: Verdict;
  finalStatuses: string[];
  /** The warnings that keep anything from being decided. */
  holds: Warning[];
  /** The markers that have no effect, such as an answer to a question that is not there. */
  slips: Warning[];
}

export function templateNameOf(text: string): string {
  return readHead(text).fields.template ?? DEFAULT_TEMPLATE;
}

export function parseDiscussion(
  path: string,
  text: string,
  context: ParseContext = {},
): Discussion {
  return interpret(path, threadOf(text, context), context).discussion;
}

export function threadOf(text: string, { people = {} }: Cast): Thread {
  const configured = Object.entries(people).flatMap(([login, { aliases }]) => [login, ...aliases]);
  return readThread(text, configured);
}

export function interpret(path: string, thread: Thread, context: ParseContext): Reading {
  const { head, entries } = thread;
  const template = templateOf(head, context);
  const { title, body, hash } = proposalOf(thread);
  const metadata = metadataOf(head, title ?? fileNameOf(path), context);
  const authors = entries.flatMap((entry) => (entry.kind === 'comment' ? entry.author : []));
  const names = [...head.participants, ...authors];
  const roster = rosterOf(context, names);
  const read = readComments(thread, { phase: metadata.phase, hash }, roster);

  const ledger = new ItemLedger(roster.identify);
  for (const { comment, markers, bodyLine } of read) {
    for (const marker of markers) {
      const mention =
        marker.mention && fullName(marker.mention, marker.nextWords ?? [], roster.knows);
      ledger.apply({
        ...marker,
        mention,
        participant: comment.author,
        line: bodyLine + marker.line,
      });
    }
  }

  const history = {
    metadata,
    comments: read.map(({ comment }) => comment),
    changes: entries.flatMap(changeOf),
    edits: thread.edits.map(({ kind, id, replaced, ...edit }) => edit),
  };
  const phase = template?.phases.find(({ name }) => name === metadata.phase);
  const rule = votingRule(head, template, phase);
  const seats = seatsOf(
    history,
    latestBallots(read, roster),
    thread.calls,
    roster,
    rule.agentsCount,
  );
  const warnings = [
    ...thread.warnings,
    ...strayText(thread),
    ...doubtfulVotes(read, names, roster),
    ...faultyVotes(read, roster),
    ...leftAfterPinning([...doubtfulNames(read, roster), ...ledger.warnings], read),
    ...unclearObjections(read, seats, currentPhaseTest(history), roster),
  ].sort((a, b) => a.line - b.line);
  const verdict = unlessHeld(rule.judge(seats), warnings);

  const discussion: Discussion = {
    path,
    body,
    content_hash: hash,
    proposal_revision: revisionOf(body, metadata),
    editable: EDITABLE.includes(metadata.status.toUpperCase()),
    ...history,
    callouts: thread.callouts.map(({ kind, id, ...callout }) => callout),
    phases: (template?.phases ?? []).map(({ name, goal, instructions, voting, next_phase }) => ({
      name,
      goal,
      instructions,
      voting: voting || rule.always,
      next_phase,
    })),
    votes: seats.map(({ listed, ...voter }) => voter),
    vote_summary: summarizeVotes(seats),
    consensus: { reached: verdict.reached, reason: verdict.reason, rule: verdict.rule },
    ...ledger.items,
    awaiting: awaitedMentions(read, metadata.participants, roster),
    warnings: [
      ...templateWarnings(metadata, template),
      ...(rule.warning ? [`line 1: ${rule.warning}`] : []),
      ...warnings.map(({ line, message }) => `line ${line}: ${message}`),
    ],
  };
  const holds = warnings.filter((warning) => warning.holds);
  return { discussion, verdict, finalStatuses: rule.finalStatuses, holds, slips: ledger.warnings };
}

/** The roster that `parseDiscussion` used for this discussion. */
export function rosterIn({ metadata, comments }: Discussion, cast: Cast): Roster {
  return rosterOf(cast, [...metadata.participants, ...comments.map(({ author }) => author)]);
}

function templateOf({ fields }: Head, context: ParseContext): Template | undefined {
  const name = fields.template ?? DEFAULT_TEMPLATE;
  return context.template ?? BUILT_IN_TEMPLATES.get(name.toLowerCase());
}

/** In the template's own spelling. A file that names no phase is in the first. */
export function phaseOf(head: Head, context: ParseContext): string {
  const written = head.fields.phase;
  const names = templateOf(head, context)?.phases.map(({ name }) => name) ?? [];
  if (written === undefined) return names[0] ?? 'unknown';
  return names.find((name) => name.toLowerCase() === written.toLowerCase()) ?? written;
}

function metadataOf(head: Head, title: string, context: ParseContext): Metadata {
  const { fields, participants } = head;
  return {
    title,
    phase: phaseOf(head, context),
    status: fields.status ?? OPEN,
    template: fields.template ?? DEFAULT_TEMPLATE,
    participants,
    created: fields.created ?? null,
  };
}

function fileNameOf(path: string): string {
  return path.replace(/^.*[\\/]|(\.discussion)?\.md$/gi, '');
}

function changeOf(entry: Entry): Change[] {
  if (entry.kind !== 'change') return [];
  const { kind, from, to, author, at, dissent } = entry.record;
  return [{ kind, from, to, author, at, ...(dissent && { dissent }), line: entry.line }];
}

function templateWarnings(
  { template: name, phase }: Metadata,
  template: Template | undefined,
): string[] {
  if (!template) return [`there is no template "${name}", so no phase votes`];
  const phases = template.phases.map((known) => known.name);
  if (phases.includes(phase)) return [];
  return [
    `the template ${name} has no phase "${phase}", so it does not vote; it has ${phases.join(', ')}`,
  ];
}

/** Text that its writer probably meant as a comment, but that has no author. */
function strayText({ head, prose }: Thread): Warning[] {
  const form = head.hasHeader ? 'a --- rule and a "Name:" line' : '"Name: " on the same line';
  return prose.map(trimPassage).flatMap(({ lines, line }, index) => {
    const votes = votesIn(lines.join('\n'));
    // Below a record, it may be the end of a comment whose start a merge has given to that record.
    const reject = index > 0 ? rejectAmong(votes) : undefined;
    if (head.hasHeader && index > 0 && lines.length > 0) {
      const message = `this text belongs to no comment; start it with ${form}, or delete it`;
      return { line, message, holds: reject !== undefined };
    }
    // A title is no vote, and nor is what Plenum escaped in a proposal.
    const isText = (at: number): boolean => /^# |vote\**\\+:/i.test(lines[at] ?? '');
    return votes
      .filter((vote) => vote === reject || (vote.ballot && vote.alone && !isText(vote.line)))
      .map((vote) => ({
        line: line + vote.line,
        message: `this vote has no author; start its comment below a blank line, with ${form}, or delete it`,
        holds: vote === reject,
      }));
  });
}
