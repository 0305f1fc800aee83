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

export interface Persona {
  /** Who a model is asked to be. */
  prompt: string;
  concerns: string[];
  checklist: ChecklistPoint[];
}

/** Lets a list of terms be written as running text. */
export function terms(list: string): string[] {
  return list.split(',').map((term) => term.trim());
}
