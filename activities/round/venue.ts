import type { Brief } from '../../domain/round/brief.js';
import type { Reading, ReadingRequest } from '../../domain/round/issue-venue.js';
import type { Delivery } from '../../domain/round/outbox.js';

export type VenueWrite = Exclude<Delivery, { kind: 'write_fields' | 'keep_text' | 'check' }>;

/** Where people talk about one round. Both methods are safe to call twice. */
export interface Venue {
  /** All that has happened there since the request's cursor, as events for the round. */
  read(request: ReadingRequest): Promise<Reading>;
  /** Gives warnings about what the forge dropped. */
  write(round: Brief, effect: VenueWrite): Promise<string[]>;
}
