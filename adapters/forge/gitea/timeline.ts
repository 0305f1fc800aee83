import type { GiteaClient } from './client.js';
import { type TimelineEvent, timelinePayload } from './payloads.js';

/** All that has happened to an issue or a pull request, oldest first. Only this says who did it. */
export async function timelineOf(client: GiteaClient, number: number): Promise<TimelineEvent[]> {
  const events = await client.unpaged(`issues/${number}/timeline`, timelinePayload);
  return events.sort((a, b) => a.id - b.id);
}

export function lastOf(events: TimelineEvent[], type: string): TimelineEvent | undefined {
  return events.findLast((event) => event.type === type);
}
