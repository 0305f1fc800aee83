import { PlenumError } from '../../errors.js';
import { byteLength } from '../../limits.js';
import type { Person } from '../../people.js';
import { fitBytes } from '../../words.js';
import type { Effect } from '../effects.js';
import type { Answer, AnswerTo, Question } from '../events.js';
import type { Fact } from '../record-schema.js';
import type { RoundState } from '../state.js';

const MAX_WARNINGS = 50;
const MAX_WARNING_BYTES = 600;
const MAX_HISTORY = 1000;
/** The round keeps the last of each of these outside its history too. */
const DROPPED_FIRST = ['decided', 'resolved', 'document_changed'];
const REMARK_BUDGET_BYTES = 256 * 1024;
const SHORT_REMARK_BYTES = 100;

/** The private copy of a round that the rules change during one call of `decide`. */
export interface Draft extends RoundState {
  now: string;
  effects: Effect[];
  /** Without the answer at hand, this ends the call, and the draft is thrown away. */
  ask<Asked extends Question>(question: Asked): AnswerTo[Asked['kind']];
}

/** Without `by`, the clock, an edit or the rule was the cause. */
export interface Cause {
  at: string;
  by?: Person;
}

export class Unanswered extends Error {
  constructor(readonly question: Question & { key: string }) {
    super(`The round needs to know its ${question.kind}.`);
  }
}

export function draftOf(round: RoundState, now: string, answers: Record<string, Answer>): Draft {
  let questions = 0;
  return {
    ...round,
    // The rules change these in place. Every other part is read-only, and is replaced whole.
    members: round.members.map((member) => ({ ...member })),
    standIns: round.standIns?.map((standIn) => ({ ...standIn })),
    warnings: { ...round.warnings },
    now,
    effects: [],
    ask(question) {
      // One comment can ask the same twice, and the world may have changed in between.
      const key = `${(questions += 1)} ${JSON.stringify(question)}`;
      const answer = answers[key];
      if (!answer) throw new Unanswered({ ...question, key });
      if ('refusal' in answer) throw new PlenumError(answer.refusal);
      return answer.value as AnswerTo[(typeof question)['kind']];
    },
  };
}

export function askForReading(round: Draft): void {
  round.readings = { ...round.readings, asked: round.readings.asked + 1 };
}

export function setWarning(round: Draft, topic: string, text: string | undefined): void {
  if (text === undefined) {
    delete round.warnings[topic];
    return;
  }
  round.warnings[topic] = fitBytes(text, MAX_WARNING_BYTES);
  const [oldest, ...rest] = Object.keys(round.warnings);
  if (oldest !== undefined && rest.length >= MAX_WARNINGS) delete round.warnings[oldest];
}

/** For warnings that stay. */
export function addWarnings(round: Draft, warnings: readonly string[]): void {
  for (const text of warnings) setWarning(round, `note:${fitBytes(text, 200)}`, text);
}

export function addToHistory(round: Draft, { at, by }: Cause, fact: Fact): void {
  // The closing stays last, also when an edit is noticed between it and the record.
  const entry = { at: round.closing?.at ?? at, by: by?.login, ...fact };
  round.history = round.history.toSpliced(round.closing ? -1 : Infinity, 0, entry);
  if (round.history.length <= MAX_HISTORY) return;
  const older = round.history.slice(0, MAX_HISTORY / 2);
  const oldest = older.findIndex(({ kind }) => DROPPED_FIRST.includes(kind));
  round.history = round.history.toSpliced(Math.max(oldest, 0), 1);
  addWarnings(round, [`The history holds ${MAX_HISTORY} entries, so some older ones are gone.`]);
}

/**
 * A note, reason or comment as the round keeps it. A full round must still take decisions, so once
 * these have used up their room, each further one goes to a file beside the record.
 */
export function keepRemark(
  round: Draft,
  typed: string | undefined,
  used: 'remarkBytes' | 'commentBytes' = 'remarkBytes',
): string | undefined {
  const text = typed?.trim();
  if (!text) return undefined;
  if (byteLength(text) <= SHORT_REMARK_BYTES) return text;
  const bytes = (round[used] ?? 0) + byteLength(JSON.stringify(text));
  if (bytes <= REMARK_BUDGET_BYTES) {
    round[used] = bytes;
    return text;
  }
  round.textFiles = (round.textFiles ?? 0) + 1;
  const file = `texts/${round.uid}-${round.textFiles}.txt`;
  round.effects.push({ kind: 'keep_text', file, text });
  return `${fitBytes(text, SHORT_REMARK_BYTES)} (whole in ${file})`;
}
