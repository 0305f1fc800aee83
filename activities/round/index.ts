import { writeActionDone } from './actions.js';
import { askAgent, askForWording } from './advice.js';
import { answerQuestion } from './answers.js';
import type { RoundContext } from './context.js';
import { releaseSnapshotsOfRound, writeDocumentFields } from './document.js';
import { openVenue, readVenue } from './issue-venue.js';
import { deliver, grantWrite, postReply } from './messages.js';
import { planRound } from './opening.js';
import { pollDocuments, pollIssues, routeIssue } from './poll.js';
import { hasLaterRound, keepText, writeRoundRecord } from './records.js';

const forPolls = { pollDocuments, pollIssues, routeIssue };
const forDocuments = {
  writeDocumentFields,
  writeRoundRecord,
  keepText,
  hasLaterRound,
  writeActionDone,
  releaseSnapshotsOfRound,
};

/** By task queue. Each takes the context of a repository, and then what the workflow sends. */
export const ACTIVITIES = {
  rounds: { planRound, answerQuestion, readVenue, deliver, ...forPolls, ...forDocuments },
  advice: { askAgent, askForWording },
  forgeWrites: { openVenue, deliver, postReply, grantWrite },
};

type Activity = (context: RoundContext, ...sent: never[]) => Promise<unknown>;
type Bound<Call> = Call extends (context: RoundContext, ...sent: infer Sent) => infer Result
  ? (...sent: Sent) => Result
  : never;

export type Activities<Queue extends keyof typeof ACTIVITIES> = {
  [Name in keyof (typeof ACTIVITIES)[Queue]]: Bound<(typeof ACTIVITIES)[Queue][Name]>;
};

/** Something that an activity is sent is, or has, the document or issue that names its repository. */
type Subject = { repository?: string; document?: Subject };

export function bind(
  activities: Record<string, Activity>,
  contextOf: (repository?: string) => RoundContext,
): object {
  const named = (sent?: Subject): string | undefined => (sent?.document ?? sent)?.repository;
  const bound =
    (activity: Activity) =>
    async (...sent: never[]) =>
      activity(contextOf(sent.map(named).find(Boolean)), ...sent);
  return Object.fromEntries(Object.entries(activities).map(([name, one]) => [name, bound(one)]));
}
