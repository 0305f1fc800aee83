import { type Convention, type State, STATUS_KEYS, type StatusKey } from './convention.js';
import type { Span } from './labelled-values.js';
import type { Field } from './labels.js';

/** The hash leaves out a status word that is known, so a new word here needs a new hash version. */
const COMMON: Partial<Record<StatusKey, string>> = {
  open: `draft, initial draft, first draft, final draft, working draft, drafting, new, idea, open,
    proposed, proposal, provisional, pending, pending approval, pending review, awaiting approval,
    awaiting review, awaiting feedback, review, in review, under review, for review, needs review,
    ready for review, active review, in progress, work in progress, wip, discussion, in discussion,
    under discussion, under consideration, exploring, rfc, request for comments, last call,
    feedback, synthesis, sign-off, signoff, borrador, propuesto, propuesta, en revisión, rascunho,
    proposto, proposta, em revisão, brouillon, proposé, proposée, entwurf, vorgeschlagen, bozza,
    черновик, предложено, 草稿, 草案, 提议, 评审中, 待评审, ドラフト, 提案, 提案中, 초안, 제안, 검토 중`,
  approved: `approved, accepted, adopted, agreed, decided, ratified, signed off, active, final,
    done, complete, completed, implementable, implemented, partially implemented, released,
    ready-for-release, recommended, shipped, aprobado, aprobada, aceptado, aceptada, aprovado,
    aprovada, aceito, aceita, approuvé, approuvée, accepté, acceptée, validé, genehmigt,
    freigegeben, akzeptiert, angenommen, approvato, accettato, принято, утверждено, 已批准, 已通过,
    已接受, 已采纳, 承認, 承認済, 承認済み, 採用, 승인, 승인됨, 채택`,
  rejected: `rejected, declined, not accepted, not approved, withdrawn, abandoned, cancelled,
    canceled, rechazado, rechazada, rejeitado, rejeitada, rejeté, rejetée, refusé, abgelehnt,
    rifiutato, отклонено, 已拒绝, 却下, 거부, 반려`,
  postponed: `postponed, deferred, on hold, paused, parked, stagnant, pospuesto, aplazado, adiado,
    reporté, zurückgestellt, vertagt, отложено, 搁置, 已推迟, 保留, 보류`,
  superseded: `superseded, superceded, replaced, deprecated, obsolete, obsoleted, discontinued,
    retired, removed, reemplazado, sustituido, obsoleto, substituído, remplacé, remplacée,
    obsolète, ersetzt, veraltet, sostituito, заменено, 已取代, 已废弃, 廃止, 대체됨, 폐기`,
};

/** Quotes, emphasis, emoji, a date or a struck-out word may stand before the status word. */
const LEAD =
  /^(?:~~[^~]*~~|\d{4}-\d\d-\d\d|:[\w+-]+:|<[^<>]+>|[\s"'*_`[(>|:,→✓✔—–-]|\p{Extended_Pictographic}|\u200D|\uFE0F)*/u;
/** "Approved vendors only" is no status, but "Approved on Monday" and "Approved v2" are. */
const AFTER_WORD = String.raw`(?![\p{L}\p{M}\p{N}]|-\p{L})(?![^\S\r\n]+(?!(?:on|by|in|as|at|since|with|for|after|per|via|from|until|and|or|but|see|v\d\S*|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|january|february|march|april|june|july|august|september|october|november|december|por|par|von|durch|am|el|le|em|il|da)(?!\p{L}))\p{L})`;
/** "Review by the board is pending" and "Superseded in part" only start like a status. */
const SENTENCE =
  /^[^\S\r\n]+(?!and|but)[\p{L}\d '’-]*\b(?:is|are|was|were|will|has|have|whether)\b/iu;
const IN_PART = /^[*_\s(,]*(?:in part|partly|partial)/i;
const CHOICE = /^[*_`]*\s*(?:[|/,→]|\\\||-+>|or\s)/;
const BLANK = /^[\s—–-]*$/;

/** The status word's place. Where the field is blank, that is the whole field. */
export interface StatusWord extends Span {
  /** As written. */
  word: string;
  /** `unknown` where the field is blank, or names several states as a template does. */
  state: State;
  isBlank: boolean;
}

interface Vocabulary {
  pattern: RegExp;
  states: Map<string, State>;
}

const vocabularies = new Map<string, Vocabulary>();

/** Undefined if the field holds something that is not known as a status. */
export function statusWordOf(field: Field, convention: Convention): StatusWord | undefined {
  const { source, start, end } = field;
  if (BLANK.test(field.form === 'markdown' ? source : field.entries.join('')))
    return { start, end, word: source, state: 'unknown', isBlank: true };
  const first = wordOpening(source, convention);
  if (!first) return undefined;
  const rest = source.slice(first.end);
  const other = CHOICE.exec(rest)?.[0];
  const choice =
    other === undefined ? undefined : wordOpening(rest.slice(other.length), convention);
  const isChoice = choice && (first.state === 'open' || !isSequel(first.state, choice.state));
  // A Status section may be a log, whose later lines overtake its first.
  const later = rest
    .replace(/<!--[^]*?(?:-->|$)/g, '')
    .split('\n')
    .slice(1)
    .filter((line) => !/\bpart(?:ly|ial|ially)?\b/i.test(line))
    .flatMap((line) => wordOpening(line, convention)?.state ?? []);
  const state = isChoice ? 'unknown' : later.reduce(overtaken, first.state);
  return { ...first, start: start + first.start, end: start + first.end, state };
}

function overtaken(state: State, later: State): State {
  // A log may also have its newest line first.
  if (later === 'open' || state === 'superseded') return state;
  return state !== 'open' && state !== 'unknown' && isSequel(state, later) ? later : 'unknown';
}

function isSequel(first: State, next: State): boolean {
  return next === first || next === 'superseded';
}

export function wordOpening(text: string, convention: Convention): StatusWord | undefined {
  const { pattern, states } = vocabularyOf(convention);
  const start = LEAD.exec(text)?.[0].length ?? 0;
  const word = pattern.exec(text.slice(start, start + 200))?.[0];
  if (word === undefined) return undefined;
  const state = states.get(wordKey(word)) ?? 'unknown';
  const rest = text.slice(start + word.length, start + 200);
  if (state === 'open' ? SENTENCE.test(rest) : IN_PART.test(rest)) return undefined;
  return { start, end: start + word.length, word, state, isBlank: false };
}

/** A decision's new word follows the old one's case, since tools check `status: accepted`. */
export function inCaseOf(old: string, word: string, { family }: Convention): string {
  if (family === 'product' || old.toLowerCase() === old.toUpperCase()) return word;
  if (old === old.toLowerCase()) return word.toLowerCase();
  if (old === old.toUpperCase() && old.length > 3) return word.toUpperCase();
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function wordKey(word: string): string {
  return word
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

function vocabularyOf({ statuses }: Convention): Vocabulary {
  const id = JSON.stringify(statuses);
  const known = vocabularies.get(id);
  if (known) return known;
  const entries = (words: (key: StatusKey) => string[] | undefined): [string, State][] =>
    STATUS_KEYS.flatMap((key) =>
      (words(key) ?? []).map((word): [string, State] => [wordKey(word), stateOf(key)]),
    );
  const states = new Map([
    ...entries((key) => COMMON[key]?.split(',')),
    ...entries((key) => statuses[key]),
  ]);
  const longestFirst = [...states.keys()]
    .flatMap((word) => [word, word.normalize('NFD')])
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[^\p{L}\p{M}\p{N}]/gu, String.raw`(?:[^\S\r\n]|[_-])+`));
  const pattern = new RegExp(`^(?:${longestFirst.join('|')})${AFTER_WORD}`, 'iu');
  vocabularies.set(id, { pattern, states });
  return { pattern, states };
}

function stateOf(key: StatusKey): State {
  return key === 'feedback' || key === 'synthesis' || key === 'signoff' ? 'open' : key;
}
