import { badRequest, conflict, unprocessable } from '../errors.js';
import { assertWithinBytes, byteLength, LIMITS } from '../limits.js';
import { agentKey } from '../people.js';
import { type TextFormat, withLineEnds } from '../text.js';
import { type Ballot, currentPhase, type Discussion } from './discussion.js';
import { dissentAmong } from './dissent.js';
import { isBlank, missingCloser } from './format/blocks.js';
import { setField } from './format/header.js';
import { cleanText } from './format/protect.js';
import {
  type CalloutRecord,
  type CallRecord,
  type ChangeRecord,
  type CommentRecord,
  renderCall,
  renderCallout,
  renderChange,
  renderComment,
  renderEdit,
  type Stamp,
} from './format/records.js';
import { hasRecord, type Thread } from './format/thread.js';
import { interpret, OPEN, type ParseContext, phaseOf, type Reading, threadOf } from './parse.js';
import { proposalOf } from './proposal.js';
import type { CommentRequest, Count, ProposalRequest, VoteChoice } from './requests.js';
import { assertDecidesNothing, revise } from './revise.js';
import { castAt } from './votes.js';
import { lastBallot, votesIn } from './written-vote.js';

/** The author of the changes that follow from a vote or a deliberation. */
export const SERVICE_AUTHOR = 'Plenum';

/** The built-in statuses, earliest first. */
const STATUS_ORDER = ['READY_FOR_DESIGN', 'READY_FOR_IMPLEMENTATION'];

/** What a person says that they saw. Their READY is refused if it is no longer so. */
type Seen = Pick<CommentRequest, 'phase' | 'content_hash'>;

export interface NewComment extends Stamp, Seen {
  agent: boolean;
  text: string;
  /** Without it, a person's vote is taken from their text, and an agent has none. */
  vote?: VoteChoice | null | undefined;
  /** What an agent was shown. A turn that began under 0.3.0 has no hash. */
  snapshot?: { phase: string; comments: number; content_hash?: string };
}

export function assertCommentFits({ text, vote }: Pick<NewComment, 'text' | 'vote'>): void {
  assertWithinBytes('The comment', byteLength(text), LIMITS.commentBytes);
  if (text.trim() === '' && (!vote || vote === 'KEEP')) {
    throw badRequest('empty_comment', 'The comment is empty. Give some text, or a vote.');
  }
}

/**
 * Appends to a discussion, and sets its phase, status and proposal; every other byte stays. Each
 * step is known by its id, so doing it again changes nothing.
 */
export class DiscussionEditor {
  private thread: Thread;
  private reading: Reading | undefined;

  constructor(
    private readonly path: string,
    private content: string,
    private readonly context: ParseContext = {},
    private readonly eol: TextFormat['eol'] = '\n',
  ) {
    this.thread = threadOf(content, context);
  }

  get text(): string {
    return this.content;
  }

  get discussion(): Discussion {
    return this.read().discussion;
  }

  addComments(comments: NewComment[]): void {
    const records = comments
      .filter(({ id }) => !hasRecord(this.thread, id))
      .map((comment) => renderComment(this.recordOf(comment), comment.text));
    if (records.length > 0) this.replace(this.withAppended(records.join('\n')));
  }

  /** Refuses the comment of that id, which was added last, if a marker in it has no effect. */
  assertMarkersWork(id: string): void {
    const { discussion, slips } = this.read();
    const last = discussion.comments.at(-1);
    const own = slips.filter(({ line }) => last?.id === id && line >= last.line);
    if (own.length === 0) return;
    throw unprocessable(
      'ineffective_marker',
      `${own.map(({ message }) => message).join('. ')}. Nothing was recorded. Correct that, or leave out the colon to keep it as plain text.`,
    );
  }

  addCallout({ text, ...callout }: Omit<CalloutRecord, 'kind'>): void {
    if (hasRecord(this.thread, callout.id)) return;
    this.replace(
      this.withAppended(renderCallout({ kind: 'callout', ...callout, text: cleanText(text) })),
    );
  }

  /** Notes each failure that is news, and each silent answer that ends one. */
  addCalls(calls: Omit<CallRecord, 'kind'>[]): void {
    const standing = (author: string): string | null =>
      this.discussion.votes.find(
        ({ agent, participant }) => agent && agentKey(participant) === agentKey(author),
      )?.failed ?? null;
    const records = calls
      .filter(
        ({ id, author, failure }) => !hasRecord(this.thread, id) && failure !== standing(author),
      )
      .map((call) => renderCall({ kind: 'call', ...call }));
    if (records.length > 0) this.replace(this.withAppended(records.join('\n')));
  }

  /** Moves to the phase of that name, by default the next one. */
  changePhase(stamp: Stamp, name?: string): void {
    if (hasRecord(this.thread, stamp.id)) return;
    const { metadata, phases } = this.discussion;
    const wanted = name?.trim() ?? currentPhase(this.discussion)?.next_phase;
    const choice = `The template ${metadata.template} has ${phases.map((phase) => phase.name).join(', ') || 'no phases'}.`;
    if (wanted === undefined || wanted === null) {
      throw conflict(
        'no_next_phase',
        `No phase follows ${metadata.phase}. Name the one you want. ${choice}`,
      );
    }
    const phase = phases.find((known) => known.name.toLowerCase() === wanted.toLowerCase());
    if (!phase)
      throw unprocessable(
        'unknown_phase',
        `There is no phase ${JSON.stringify(wanted)}. ${choice}`,
      );
    if (phase.name !== metadata.phase)
      this.change({ kind: 'phase', ...stamp, from: metadata.phase, to: phase.name });
  }

  /** `revision` is the store's, which the request may name in place of the proposal's. */
  editProposal(edit: Stamp & Omit<ProposalRequest, 'author'>, revision?: string): void {
    if (hasRecord(this.thread, edit.id)) return;
    const { content: text, context, eol } = this;
    const before = this.read();
    const revised = revise({ text, context, eol, revision }, before, edit);
    if (!revised) return;
    this.replace(revised.text);
    this.replace(this.withAppended(renderEdit(revised.record)));
    assertDecidesNothing(before, this.read());
  }

  /** Counts the votes after the append of that id, and does what they call for. */
  settle({ id, at }: Pick<Stamp, 'id' | 'at'>): Count {
    const statusStamp = { id: `${id}:status`, author: SERVICE_AUTHOR, at };
    const phaseStamp = { id: `${id}:phase`, author: SERVICE_AUTHOR, at };
    const earlier = this.changeRecord(statusStamp.id) ?? this.changeRecord(phaseStamp.id);
    const counted = earlier
      ? this.readBefore(earlier, this.changeRecord(phaseStamp.id))
      : this.read();
    const { discussion, verdict } = counted;

    const dissent = verdict.reached ? dissentAmong(discussion.votes) : [];
    const noted = dissent.length > 0 && { dissent };
    if (!earlier && verdict.status && isPromotion(verdict.status, counted)) {
      this.change({
        kind: 'status',
        ...statusStamp,
        from: discussion.metadata.status,
        to: verdict.status,
        ...noted,
      });
    }
    if (!earlier && verdict.nextPhase) {
      this.change({
        kind: 'phase',
        ...phaseStamp,
        from: discussion.metadata.phase,
        to: verdict.nextPhase,
        ...noted,
      });
    }

    const promotion = this.changeRecord(statusStamp.id);
    return {
      vote_summary: discussion.vote_summary,
      consensus_reached: verdict.reached,
      consensus_reason: verdict.reason,
      status_promoted: promotion !== undefined,
      ...(promotion && { new_status: promotion.to }),
      phase: phaseOf(this.thread.head, this.context),
    };
  }

  private recordOf(comment: NewComment): CommentRecord {
    const { id, author, agent, at, snapshot } = comment;
    const vote = ballotOf(comment);
    const phase = snapshot?.phase ?? phaseOf(this.thread.head, this.context);
    return {
      ...{ kind: 'comment', id, author, agent, at, vote, phase, seen: snapshot?.comments },
      ...(comment.vote === 'KEEP' && { kept: true }),
      ...(vote === 'READY' && {
        content_hash: snapshot ? snapshot.content_hash : this.hashAsSeen(comment, phase),
      }),
      after: this.latestTimeAfter(at),
    };
  }

  private hashAsSeen(seen: Seen, phase: string): string {
    const { hash } = proposalOf(this.thread);
    if (seen.content_hash !== undefined && seen.content_hash !== hash) {
      throw conflict(
        'content_changed',
        'The proposal has changed since you read it, so nothing was recorded. Read it again, and then vote.',
      );
    }
    if (seen.phase !== undefined && seen.phase.toLowerCase() !== phase.toLowerCase()) {
      throw conflict(
        'phase_changed',
        `The discussion is in ${phase}, not in the phase that you saw, so nothing was recorded. Read it again, and then vote.`,
      );
    }
    return hash;
  }

  /** Votes and holds go by time, and a clock that is behind must not keep anyone from changing theirs. */
  private latestTimeAfter(at: string): string | undefined {
    return this.thread.entries
      .flatMap(({ record }) => (record?.kind === 'comment' ? castAt(record) : []))
      .filter((time) => time > at)
      .sort()
      .at(-1);
  }

  private read(): Reading {
    this.reading ??= interpret(this.path, this.thread, this.context);
    return this.reading;
  }

  /** The discussion as it stood when that change was made, so that a retry reports the same count. */
  private readBefore(change: ChangeRecord, move: ChangeRecord | undefined): Reading {
    const { head, entries } = this.thread;
    const index = entries.findIndex(({ record }) => record === change);
    const fields = { ...head.fields, phase: move?.from ?? head.fields.phase };
    const thread = { ...this.thread, head: { ...head, fields }, entries: entries.slice(0, index) };
    return interpret(this.path, thread, this.context);
  }

  private changeRecord(id: string): ChangeRecord | undefined {
    const entry = this.thread.entries.find(({ record }) => record?.id === id);
    return entry?.kind === 'change' ? entry.record : undefined;
  }

  private change(record: ChangeRecord): void {
    this.replace(
      setField(this.withAppended(renderChange(record)), record.kind, record.to, this.eol),
    );
  }

  /** An open code fence or HTML comment is closed first, or readers would not see the addition. */
  private withAppended(records: string): string {
    const { tail } = this.thread;
    const endsLine = this.content === '' || this.content.endsWith('\n');
    const closer = missingCloser(tail);
    const isSpaced = this.content === '' || (endsLine && !closer && isBlank(tail.at(-2)));
    const gap = `${endsLine ? '' : '\n'}${closer ? `${closer}\n` : ''}${isSpaced ? '' : '\n'}`;
    return this.content + withLineEnds(gap + records, this.eol);
  }

  private replace(content: string): void {
    this.content = content;
    this.thread = threadOf(content, this.context);
    this.reading = undefined;
  }
}

function ballotOf({ agent, text, vote }: NewComment): Ballot | null {
  if (vote === 'KEEP') return null;
  return vote ?? (agent ? null : lastBallot(votesIn(cleanText(text))));
}

/** A status is given once. Only a file that was set back to OPEN by hand can be given it again. */
function isPromotion(status: string, { discussion, finalStatuses }: Reading): boolean {
  const current = discussion.metadata.status;
  if (current === status) return false;
  if (current.toUpperCase() === OPEN) return true;
  const rank = STATUS_ORDER.indexOf(status);
  if (rank !== -1 && STATUS_ORDER.indexOf(current.toUpperCase()) >= rank) return false;
  const reached = discussion.changes.filter(({ kind }) => kind === 'status').map(({ to }) => to);
  return ![current, ...reached].some((had) => had === status || finalStatuses.includes(had));
}
