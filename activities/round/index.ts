import { askAgent, askForWording } from './advice.js';
import { answerQuestion } from './answers.js';
import type { InRepository, RoundContext } from './context.js';
import { releaseSnapshotsOfRound, writeDocumentFields } from './document.js';
import { openVenue, readVenue } from './issue-venue.js';
import { grantWrite, postReply, sendMessage, writeToVenue } from './messages.js';
import { planRound } from './opening.js';
import { pollDocuments, pollIssues, routeIssue } from './poll.js';
import { writeRoundRecord } from './records.js';

const forPolls = { pollDocuments, pollIssues, routeIssue };
const forDocuments = { writeDocumentFields, writeRoundRecord, releaseSnapshotsOfRound };

/** By task queue. Each takes the context of a repository, and then what the workflow sends. */
export const ACTIVITIES = {
  rounds: { planRound, answerQuestion, readVenue, sendMessage, ...forPolls, ...forDocuments },
  advice: { askAgent, askForWording },
  forgeWrites: { openVenue, writeToVenue, postReply, grantWrite },
};

type Activity = (context: RoundContext, ...sent: never[]) => Promise<unknown>;
type Bound<Call> = Call extends (context: RoundContext, ...sent: infer Sent) => infer Result
  ? (...sent: Sent) => Result
  : never;

export type Activities<Queue extends keyof typeof ACTIVITIES> = {
  [Name in keyof (typeof ACTIVITIES)[Queue]]: Bound<(typeof ACTIVITIES)[Queue][Name]>;
};

/** An activity works in the repository of the document or issue that it is sent. */
export function bind(
  activities: Record<string, Activity>,
  contextOf: (repository?: string) => RoundContext,
): object {
  type Sent = (InRepository & { document?: InRepository }) | undefined;
  const named = (sent: Sent): string | undefined => (sent?.document ?? sent)?.repository;
  const bound =
    (activity: Activity) =>
    async (...sent: never[]) =>
      activity(contextOf(sent.map(named).find(Boolean)), ...sent);
  return Object.fromEntries(Object.entries(activities).map(([name, one]) => [name, bound(one)]));
}
