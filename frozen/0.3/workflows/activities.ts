import { proxyActivities } from '@temporalio/workflow';
import type { DocumentReading } from '../domain/content.js';
import type { Contribution, IssueReading } from '../domain/issue-reading.js';
import type { Wording } from '../domain/proposals.js';
import type { Period, RoundState } from '../domain/state.js';

/** No worker has these any more. Replay compares only their names, and feeds back their results. */
interface Results {
  actOnRound: boolean;
  applyProposal: { version: string; warnings: string[] };
  assignReviewers: string[];
  closeReplacedIssue: void;
  createReviewIssue: { issue: { number: number; url: string }; warnings: string[] };
  editReviewIssue: string[];
  linkReplacedIssue: void;
  linkWorkflowDocs: void;
  planPeriod: Period;
  postNotice: string[];
  prepareRound: Prepared;
  proposeWording: Wording | undefined;
  readReviewIssue: IssueReading;
  readRoundDocument: DocumentReading;
  releaseRoundSnapshots: void;
  resolveRoster: { logins: string[]; warnings: string[] };
  reviewAsAgent: Contribution[];
  sendNotice: string[];
  storeRecord: { path: string; number: number };
  writeRoundFields: { revisions?: { before: string; after: string }; warning?: string };
}

export interface Prepared {
  state: RoundState;
  existing?: Pick<RoundState, 'number' | 'issue'>;
  fileLock?: string;
}

export const past = proxyActivities<{ [Name in keyof Results]: () => Promise<Results[Name]> }>({
  // Nothing polls this queue, so what is scheduled on the way to the hand-over never starts.
  taskQueue: 'plenum-retired',
  startToCloseTimeout: '10m',
  cancellationType: 'WAIT_CANCELLATION_COMPLETED',
});
