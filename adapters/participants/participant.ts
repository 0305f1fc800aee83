import type { Reply, Review } from '../../domain/participant/review.js';

export interface Participant {
  /** As configured, such as `architect`. */
  readonly name: string;
  readonly kind: 'command' | 'checklist' | 'model';
  /**
   * Keeps its own time limit, of an hour at most, and stops when `signal` aborts. A passing fault
   * throws `TransientError`. Any other throws `PlenumError`, with `tokens` in its problem if the
   * failed call used some.
   */
  review(review: Review, signal?: AbortSignal): Promise<Reply>;
}

export interface Participants {
  readonly names: readonly string[];
  /** Takes any spelling, such as `AI-Architect`. Throws `unknown_participant`. */
  get(name: string): Participant;
}
