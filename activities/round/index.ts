import type { Brief } from '../../domain/round/brief.js';
import type { AnswerTo, FieldsWritten, Question } from '../../domain/round/events.js';
import type { Reading, ReadingRequest } from '../../domain/round/issue-venue.js';
import type { Opening } from '../../domain/round/opening.js';
import type { DocumentFields } from '../../domain/round/rules/content.js';
import type { RoundState, VenueAddress } from '../../domain/round/state.js';
import { answerQuestion } from './answers.js';
import type { ContextOf } from './context.js';
import { type RoundHead, writeDocumentFields } from './document.js';
import { issueVenue } from './issue-venue.js';
import { type Delivered, type Message, sendMessage } from './messages.js';
import { type Planned, planRound } from './opening.js';
import { type PollActivities, pollActivities } from './poll.js';
import { type RecordPlace, storeRecord } from './records.js';

/** Those that run on the rounds' own queue. */
export interface RoundActivities extends PollActivities {
  /** `openPath` is the document of the open round that the request would reuse or replace. */
  planRound(opening: Opening, openPath?: string): Promise<Planned>;
  answerQuestion(round: RoundHead, question: Question): Promise<AnswerTo[Question['kind']]>;
  readVenue(round: RoundHead, venue: VenueAddress, request: ReadingRequest): Promise<Reading>;
  sendMessage(round: Brief, message: Message): Promise<Delivered>;
  /** With `onlyIfHash`, a document whose content has changed is left alone. */
  writeDocumentFields(
    round: RoundHead,
    fields: DocumentFields,
    onlyIfHash?: string,
  ): Promise<FieldsWritten>;
  writeRoundRecord(round: RoundState): Promise<RecordPlace>;
  releaseSnapshotsOfRound(round: RoundHead): Promise<void>;
}

export function roundActivities(contextOf: ContextOf): RoundActivities {
  return {
    ...pollActivities(contextOf),
    planRound: async (opening, path) => planRound(contextOf(opening.document), opening, path),
    answerQuestion: async (round, asked) => answerQuestion(contextOf(round.document), round, asked),
    readVenue: async ({ document }, venue, request) =>
      issueVenue(contextOf(document).requireForge(), venue).read(request),
    sendMessage: async (round, message) => sendMessage(contextOf(round), round, message),
    writeDocumentFields: async (round, ...change) =>
      writeDocumentFields(contextOf(round.document).store, round, ...change),
    writeRoundRecord: async (round) => storeRecord(contextOf(round.document), round),
    releaseSnapshotsOfRound: async ({ document, uid }) =>
      contextOf(document).store.snapshots(uid).release(),
  };
}
