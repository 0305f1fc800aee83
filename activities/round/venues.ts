import type { DocumentName } from '../../domain/round/ids.js';
import type { Reading, ReadingRequest } from '../../domain/round/issue-venue.js';
import type { VenueAddress } from '../../domain/round/state.js';
import type { RoundContext } from './context.js';
import { issueVenue } from './issue-venue.js';
import { pullVenue } from './pull/venue.js';
import type { Venue } from './venue.js';

export function venueAt(context: RoundContext, address: VenueAddress): Venue {
  return address.kind === 'issue'
    ? issueVenue(context.requireForge(), address)
    : pullVenue(context, address);
}

export async function readVenue(
  context: RoundContext,
  { venue }: { document: DocumentName; venue: VenueAddress },
  request: ReadingRequest,
): Promise<Reading> {
  const reading = await venueAt(context, venue).read(request);
  const events = reading.events.map((event) => {
    if (event.kind !== 'commented') return event;
    return { ...event, standsInFor: context.whereabouts.absentFor(event.by.login, event.at) };
  });
  return { ...reading, events };
}
