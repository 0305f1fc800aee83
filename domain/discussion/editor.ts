import { badRequest, conflict, unprocessable } from '../errors.js';
import { assertWithinBytes, byteLength, LIMITS } from '../limits.js';
import { agentKey } from '../people.js';
import { type TextFormat, withLineEnds } from '../text.js';
import { type Ballot, currentPhase, type Discussion } from './discussion.js';
import { isBlank, missingCloser } from './format/blocks.js';
import { setField } from './format/header.js';
import { cleanText } from './format/protect.js';
import {
  type CallRecord,
  type ChangeRecord,
  renderCall,
  renderChange,
  renderComment,
  type Stamp,
} from './format/records.js';
import { hasRecord, type Thread } from './format/thread.js';
import { lastBallot, readMarkup } from './markers.js';
import { interpret, OPEN, type ParseContext, phaseOf, type Reading, threadOf } from './parse.js';
import type { Count } from './requests.js';

/** The author of the changes that follow from a vote or a deliberation. */
export const SERVICE_AUTHOR = 'Plenum';

/** The built-in statuses, earliest first. */
const STATUS_ORDER = ['READY_FOR_DESIGN', 'READY_FOR_IMPLEMENTATION'];

export interface NewComment extends Stamp {
  agent: boolean;
  text: string;
  /** Without it, a person's vote is taken from their text, and an agent has none. */
  vote?: Ballot | null | undefined;
  /** What the author was shown, if the discussion may have moved on since. */
  snapshot?: { phase: string; comments: number };
}

export function assertCommentFits({ text, vote }: Pick<NewComment, 'text' | 'vote'>): void {
  assertWithinBytes('The comment', byteLength(text), LIMITS.commentBytes);
  if (text.trim() === '' && !vote) {
    throw badRequest('empty_comment', 'The comment is empty. Give some text, or a vote.');
  }
}

/**
 * Appends to a discussion, and sets its phase and status; every other byte stays. Each step is
 * known by its id, so doing it again changes nothing.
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
      .map(({ id, author, agent, at, text, vote, snapshot }) => {
        const ballot = vote ?? (agent ? null : lastBallot(readMarkup(cleanText(text)).markers));
        const phase = snapshot?.phase ?? phaseOf(this.thread.head, this.context);
        const seen = snapshot?.comments;
        return renderComment(
          { kind: 'comment', id, author, agent, at, vote: ballot, phase, seen },
          text,
        );
      });
    if (records.length > 0) this.replace(this.withAppended(records.join('\n')));
  }

  /** Notes each failure that is news, and each silent answer that ends one. */
  addCalls(calls: Omit<CallRecord, 'kind'>[]): void {
    const standing = (author: string): string | null =>
      this.discussion.votes.find(({ participant }) => agentKey(participant) === agentKey(author))
        ?.failed ?? null;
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

  /** Counts the votes after the append of that id, and does what they call for. */
  settle({ id, at }: Pick<Stamp, 'id' | 'at'>): Count {
    const statusStamp = { id: `${id}:status`, author: SERVICE_AUTHOR, at };
    const phaseStamp = { id: `${id}:phase`, author: SERVICE_AUTHOR, at };
    const earlier = this.changeRecord(statusStamp.id) ?? this.changeRecord(phaseStamp.id);
    const counted = earlier
      ? this.readBefore(earlier, this.changeRecord(phaseStamp.id))
      : this.read();
    const { discussion, verdict } = counted;

    if (!earlier && verdict.status && isPromotion(verdict.status, counted)) {
      this.change({
        kind: 'status',
        ...statusStamp,
        from: discussion.metadata.status,
        to: verdict.status,
      });
    }
    if (!earlier && verdict.nextPhase) {
      this.change({
        kind: 'phase',
        ...phaseStamp,
        from: discussion.metadata.phase,
        to: verdict.nextPhase,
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
