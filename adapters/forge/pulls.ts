import type { Check, LineComment, PullRequest, PullReview } from '../../domain/pull-request.js';

/** A review by Plenum, which never approves or blocks. */
export interface Remarks {
  commit: string;
  body: string;
  /** One whose line the forge does not take, as outside the diff, is added to the body instead. */
  lines: { key: string; path: string; line: number; body: string }[];
}

/**
 * The pull requests of one repository, under the same terms as `Forge`. Their plain comments are an
 * issue's, and their files are the store's. A list is whole, or else a passing fault.
 */
export interface PullRequests {
  /** Undefined if the number is no pull request's. */
  get(number: number): Promise<PullRequest | undefined>;
  openNumbers(): Promise<number[]>;
  /** The open ones whose head is this commit, from forks too. */
  endingOn(commit: string): Promise<PullRequest[]>;
  /** When it was last reopened, and when it was last given another base branch, if ever. */
  history(number: number): Promise<{ reopenedAt?: string; retargetedAt?: string }>;
  /** Both oldest first. */
  feedback(number: number): Promise<{ reviews: PullReview[]; lineComments: LineComment[] }>;

  /** Leaves out those who are asked already or have reviewed. Warnings name any who were refused. */
  requestReviews(number: number, logins: string[]): Promise<string[]>;
  withdrawRequests(number: number, logins: string[]): Promise<void>;
  review(number: number, key: string, remarks: Remarks): Promise<void>;
  /** One write, or none if Plenum's own latest status on the commit says this already. */
  setCheck(commit: string, check: Check): Promise<void>;
  /** Gives the one that Plenum has opened from this branch before, in any state, or else a new one. */
  propose(
    from: string,
    into: string,
    content: { title: string; body: string },
  ): Promise<PullRequest>;
}
