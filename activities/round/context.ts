import type { Metrics } from '../../adapters/metrics.js';
import type { Models } from '../../adapters/models/model.js';
import type { Notifier } from '../../adapters/notifiers/notifier.js';
import type { Participants } from '../../adapters/participants/participant.js';
import type { RoundRecords } from '../../adapters/store/round-records.js';
import type { Store } from '../../adapters/store/store.js';
import type { Tracker } from '../../adapters/tracker/tracker.js';
import type { Calendar } from '../../domain/calendar/calendar.js';
import { unavailable } from '../../domain/errors.js';
import type { People } from '../../domain/people.js';
import type { Act } from '../../domain/round/acts.js';
import type { DocumentName, LockName } from '../../domain/round/ids.js';
import type { Channel } from '../../domain/round/notices.js';
import type { Rule } from '../../domain/round/requests.js';
import type { RoundRow } from '../../domain/round/schemas.js';
import type { RoundSettings } from '../../domain/round/state.js';

/** The open rounds, as other workflows' activities reach them. */
export interface OpenRounds {
  lockOf(name: LockName): string;
  find(name: LockName): Promise<{ row?: RoundRow; heldBy?: string } | undefined>;
  list(): Promise<{ row?: RoundRow; revision?: string | null }[]>;
  /** False if no open round took the news. */
  nudge(document: DocumentName, news: { issue?: number; document?: boolean }): Promise<boolean>;
  /** False if the round has ended. */
  act(document: DocumentName, act: Act, author: string, requestId: string): Promise<boolean>;
}

export interface RoundContext {
  store: Store;
  records: RoundRecords;
  tracker: Tracker | undefined;
  notifiers: Notifier[];
  participants: Participants;
  models: Models;
  rounds: OpenRounds;
  metrics: Metrics;
  docsDir: string;
  calendar: Calendar;
  people: People;
  /** Where people reach the dashboard, if that is known. */
  publicUrl: string | undefined;
  defaults: Omit<RoundSettings, 'timeZone' | 'channels' | 'proposeWording'> & {
    stakeholders: string[];
    rule: Rule;
  };
}

export function channelsOf({ tracker, notifiers }: RoundContext): Channel[] {
  return [...(tracker ? ['issue' as const] : []), ...notifiers.map(({ channel }) => channel)];
}

export function requireTracker({ tracker }: RoundContext): Tracker {
  if (tracker) return tracker;
  throw unavailable(
    'github_not_configured',
    'This round lives on GitHub, but the worker has no `github` setting. Put it back in plenum.yaml.',
  );
}
