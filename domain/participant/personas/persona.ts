import type { Check } from '../faults/fault.js';

/** One thing that a reviewer looks for. The keys are those of `plenum.yaml`. */
export interface ChecklistPoint {
  topic: string;
  question: string;
  /** Terms that show the point is dealt with. With none, only an answer or an edit closes it. */
  covered_by: string[];
  /** Terms in the proposal that make the point relevant, the most telling first. Default: always. */
  applies_when?: string[] | undefined;
  /** While it is open, the vote is CHANGES. */
  blocking: boolean;
}

/** A built-in question. A model gets them all; the rules ask one only on strong evidence. */
export interface GeneralPoint extends Pick<ChecklistPoint, 'topic' | 'question'> {
  /** Terms that show that the point applies. Without them, only a model can tell. */
  applies_when?: string[];
  covered_by?: string[];
  /** One of the terms is evidence enough. Otherwise it takes two, or an admission. */
  isPlain?: boolean;
}

export interface Persona {
  /** Who a model is asked to be. */
  prompt: string;
  concerns: string[];
  /** What it looks for without a model, the most telling first. */
  checks: Check[];
  /** Its checks need the template or the linked files, which on a forge take requests. */
  readsRepository: boolean;
  checklist: GeneralPoint[];
}

/** Lets a list of terms be written as running text. */
export function terms(list: string): string[] {
  return list.split(',').map((term) => term.trim());
}
