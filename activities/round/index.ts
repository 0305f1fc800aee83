import type { Brief } from '../../domain/round/brief.js';
import type { IssueKnowledge, IssueReading } from '../../domain/round/issue-reading.js';
import type { Channel, Notice } from '../../domain/round/notices.js';
import type { Period, RoundState } from '../../domain/round/state.js';
import { type OpenRounds, requireTracker, type RoundContext } from './context.js';
import { type DocumentActivities, documentActivities } from './document.js';
import { readIssue } from './issue-reads.js';
import { sendNotice } from './messages.js';
import { type Opening, type Prepared, prepareOpening } from './opening.js';
import { periodFor, type PeriodRequest, type ResolvedRoster, rosterFor } from './planning.js';
import { type PollActivities, pollActivities } from './poll.js';
import { type RecordPlace, storeRecord } from './records.js';

/** Those that run on the rounds' own queue. */
export interface RoundActivities extends DocumentActivities, PollActivities {
  prepareRound(opening: Opening): Promise<Prepared>;
  actOnRound: OpenRounds['act'];
  planPeriod(request: PeriodRequest): Promise<Period>;
  resolveRoster(names: string[], agents: string[]): Promise<ResolvedRoster>;
  readReviewIssue(known: IssueKnowledge): Promise<IssueReading>;
  sendNotice(channel: Channel, round: Brief, notice: Notice): Promise<string[]>;
  storeRecord(state: RoundState): Promise<RecordPlace>;
}

export function roundActivities(context: RoundContext): RoundActivities {
  return {
    ...documentActivities(context),
    ...pollActivities(context),
    prepareRound: (opening) => prepareOpening(context, opening),
    actOnRound: (...message) => context.rounds.act(...message),
    planPeriod: async (request) => periodFor(context, request),
    resolveRoster: (names, agents) => rosterFor(context, names, agents),
    readReviewIssue: async (known) => readIssue(requireTracker(context), known),
    sendNotice: (...message) => sendNotice(context, ...message),
    storeRecord: (state) => storeRecord(context, state),
  };
}
