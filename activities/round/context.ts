import type { Forge } from '../../adapters/forge/forge.js';
import type { Metrics } from '../../adapters/metrics.js';
import type { Models } from '../../adapters/models/model.js';
import type { Notifier } from '../../adapters/notifiers/notifier.js';
import type { Participants } from '../../adapters/participants/participant.js';
import type { DecisionLog } from '../../adapters/store/log/decision-log.js';
import type { RoundRecords } from '../../adapters/store/round-records.js';
import type { Store } from '../../adapters/store/store.js';
import type { Whereabouts } from '../../domain/calendar/absence.js';
import type { Calendar } from '../../domain/calendar/calendar.js';
import type { Kind } from '../../domain/document/kinds.js';
import type { People } from '../../domain/people.js';
import type { PullMemo } from '../../domain/round/check.js';
import type { DocumentName, DocumentPlace } from '../../domain/round/ids.js';
import type { FurtherPolicy, RoundRow } from '../../domain/round/schemas.js';
import type { RoundSettings, Terms } from '../../domain/round/state.js';

interface OpenRound {
  row?: RoundRow;
  revision?: string | null;
  branch?: string;
  pull?: PullMemo;
  lackingSince?: string;
}

/** Plenum's own pull requests that are not merged yet, by the digest of what they change. */
interface FollowUps {
  isAwaited(digest: string): Promise<boolean>;
  release(digest: string): Promise<void>;
}

/** The open rounds, as activities reach them. */
interface OpenRounds {
  /** The id of another open round that has this document. It ends a hold that `asker` left behind. */
  holderOf(name: DocumentName | DocumentPlace, asker?: DocumentName): Promise<string | undefined>;
  list(): Promise<OpenRound[]>;
  /** Unlike `list`, it is up to date. */
  find(name: DocumentName): Promise<OpenRound | undefined>;
  /** False if no open round took the news. */
  nudge(document: DocumentName, news: { issue?: number; document?: boolean }): Promise<boolean>;
}

export interface RoundKind extends Kind {
  /** What a round gets unless its request, or its document, says otherwise. */
  defaults: {
    settings: RoundSettings;
    stakeholders: string[];
    terms: Terms;
    bindsFinalPeriod: boolean;
    pullPolicy: FurtherPolicy;
  };
}

/** What the rounds of one repository work with. */
export interface RoundContext {
  store: Store;
  records: RoundRecords;
  decisions: DecisionLog;
  forge: Forge | undefined;
  /** For a round that lives on a forge. It refuses if none is configured any more. */
  requireForge(): Forge;
  notifiers: Notifier[];
  participants: Participants;
  models: Models;
  rounds: OpenRounds;
  followUps: FollowUps;
  /** The text of an edit, which a workflow of its own holds. */
  editedText(id: string): Promise<string>;
  metrics: Metrics;
  /** Takes the configured secrets out of a text. */
  redact(text: string): string;
  docsDir: string;
  calendar: Omit<Calendar, 'timeZone'>;
  people: People;
  whereabouts: Whereabouts;
  admins: string[];
  /** Where people reach the dashboard, if that is known. */
  publicUrl: string | undefined;
  channels: RoundSettings['channels'];
  kinds: RoundKind[];
}
