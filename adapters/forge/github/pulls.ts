import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import { includesPerson } from '../../../domain/people.js';
import type { Check, PullRequest } from '../../../domain/pull-request.js';
import { listed } from '../../../domain/words.js';
import { fitBody, fitTitle } from '../limits.js';
import { splitMarker, withMarker } from '../marker.js';
import type { PullRequests, Remarks } from '../pulls.js';
import { instant } from '../stamps.js';
import type { GithubClient } from './client.js';
import { noneIf } from './failures.js';
import { listReviews, readFeedback } from './feedback.js';
import { type FindSeen, seenFinder } from './forced-pushes.js';
import { accountSchema, issuePayload, maybeAccount, personOf } from './payloads.js';
import { postRemarks } from './remarks.js';
import { findInRepository, mergeBaseOf } from './repository.js';
import { setStatus } from './status.js';
import { lastOf, readTimeline } from './timeline.js';

/** The second is GitHub's own doing, when the old base branch is merged and deleted. */
const RETARGETINGS = ['base_ref_changed', 'automatic_base_change_succeeded'];
const QUEUE_BRANCHES = 'heads/gh-readonly-queue';
const QUEUE_REF = new RegExp(`^refs/${QUEUE_BRANCHES}/.+/pr-\\d+-[0-9a-f]+$`);

const withSha = z.object({ sha: z.string() });
const refsSchema = z.array(z.object({ ref: z.string(), object: withSha }));
const parentsSchema = z.object({ parents: z.array(withSha) });
const pullPayload = issuePayload
  .pick({ number: true, html_url: true, title: true, body: true, user: true, state: true })
  .extend({
    id: z.number(),
    draft: z.boolean().default(false),
    head: withSha,
    base: withSha.extend({ ref: z.string() }),
    requested_reviewers: z.array(accountSchema).nullish(),
    closed_at: instant.nullable(),
    merged_at: instant.nullable(),
    merged_by: maybeAccount,
    merge_commit_sha: z.string().nullish(),
  });

type PullPayload = z.infer<typeof pullPayload>;

export class GithubPulls implements PullRequests {
  private readonly path: string;
  private readonly findSeen: FindSeen;

  constructor(private readonly client: GithubClient) {
    this.path = `${client.repoPath}/pulls`;
    this.findSeen = seenFinder(client);
  }

  async get(number: number): Promise<PullRequest | undefined> {
    const payload = await findInRepository(this.client, `pulls/${number}`, pullPayload);
    return payload && this.pullOf(payload);
  }

  async openNumbers(): Promise<number[]> {
    return (await this.list({ state: 'open' })).map(({ number }) => number);
  }

  /** GitHub's own list of a commit's pull requests leaves the open ones out in some cases. */
  async endingOn(commit: string): Promise<PullRequest[]> {
    const open = await this.list({ state: 'open' });
    return Promise.all(
      open.filter(({ head }) => head.sha === commit).map((one) => this.pullOf(one)),
    );
  }

  async history(number: number): ReturnType<PullRequests['history']> {
    const timeline = await readTimeline(this.client, number);
    return {
      reopenedAt: lastOf(timeline, 'reopened')?.created_at,
      retargetedAt: lastOf(timeline, ...RETARGETINGS)?.created_at,
    };
  }

  feedback(number: number): ReturnType<PullRequests['feedback']> {
    return readFeedback(this.client, number, this.findSeen);
  }

  async requestReviews(number: number, logins: string[]): Promise<string[]> {
    const reviewers = (await listReviews(this.client, number)).map(({ user }) => user.login);
    const known = [...(await this.requested(number)), ...reviewers];
    const wanted = logins.filter((login) => !includesPerson(known, login));
    const ask = (reviewers: string[]): Promise<object | undefined> =>
      this.client
        .post(`${this.path}/${number}/requested_reviewers`, z.object({}), { reviewers })
        .catch(noneIf(422));
    if (wanted.length === 0) return [];
    // One person who cannot be asked fails the request for all.
    if (!(await ask(wanted)) && wanted.length > 1) for (const login of wanted) await ask([login]);
    const asked = await this.requested(number);
    const left = wanted.filter((login) => !includesPerson(asked, login));
    if (left.length === 0) return [];
    return [
      `Not asked for a review: ${listed(left)}. GitHub asks a limited number of people, only those with access to the repository, and never the author.`,
    ];
  }

  async withdrawRequests(number: number, logins: string[]): Promise<void> {
    const reviewers = (await this.requested(number)).filter((one) => includesPerson(logins, one));
    if (reviewers.length === 0) return;
    await this.client.delete(`${this.path}/${number}/requested_reviewers`, { reviewers });
  }

  review(number: number, key: string, remarks: Remarks): Promise<void> {
    return postRemarks(this.client, number, key, remarks);
  }

  setCheck(commit: string, check: Check): Promise<void> {
    return setStatus(this.client, commit, check);
  }

  async propose(
    from: string,
    into: string,
    content: { title: string; body: string },
  ): Promise<PullRequest> {
    const owner = this.client.repoPath.split('/')[2];
    for (const earlier of await this.list({ state: 'all', head: `${owner}:${from}` })) {
      if (await this.isOwn(earlier)) return this.pullOf(earlier);
    }
    const body = withMarker(from, fitBody(content.body));
    const request = { head: from, base: into, title: fitTitle(content.title), body };
    return this.pullOf(await this.client.post(this.path, pullPayload, request));
  }

  private list(query: Record<string, string>): Promise<PullPayload[]> {
    return this.client.listWhole(this.path, pullPayload, { ...query, direction: 'asc' });
  }

  private async requested(number: number): Promise<string[]> {
    const { requested_reviewers } = await this.client.get(`${this.path}/${number}`, pullPayload);
    return requested_reviewers?.map(({ login }) => login) ?? [];
  }

  /** A token that may not ask who it is takes any bot for Plenum, so the marker must agree. */
  private async isOwn({ user, body }: PullPayload): Promise<boolean> {
    const [login, isPlenum] = [await this.client.login(), await this.client.isPlenum()];
    return isPlenum(user) && (login ?? splitMarker(body).key) !== undefined;
  }

  private async pullOf(payload: PullPayload): Promise<PullRequest> {
    return {
      number: payload.number,
      url: payload.html_url,
      title: payload.title,
      author: personOf(payload.user),
      isOwn: await this.isOwn(payload),
      isDraft: payload.draft,
      head: payload.head.sha,
      base: payload.base.ref,
      ...(payload.state === 'open' ? { state: 'open' } : await this.endOf(payload)),
    };
  }

  private async endOf(
    payload: PullPayload,
  ): Promise<Pick<PullRequest, 'state' | 'ended' | 'merge'>> {
    const state = payload.merged_at ? 'merged' : 'closed';
    const entry = lastOf(await readTimeline(this.client, payload.number), state);
    const at = payload.merged_at ?? payload.closed_at;
    // Newer versions of the API name the merge's commit only in the timeline.
    const commit = payload.merge_commit_sha ?? entry?.commit_id;
    if (!at || (state === 'merged' && !commit)) {
      throw new TransientError(`GitHub does not show yet how #${payload.number} was ${state}.`);
    }
    const by = payload.merged_by ?? entry?.actor;
    const ended = { at, by: by && personOf(by) };
    if (state === 'closed' || !commit) return { state, ended };
    return { state, ended, merge: { commit, from: await this.forkPoint(payload, commit) } };
  }

  /**
   * A merge, a squash and a rebase each make new commits on top of the base, so the first parent
   * shares with the head what the base did. Commits that were pushed to the base as they are leave
   * no such trace, and then the base's commit that GitHub last noted serves.
   */
  private async forkPoint({ number, head, base }: PullPayload, merge: string): Promise<string> {
    const { client } = this;
    const { parents } = await client.get(`${client.repoPath}/git/commits/${merge}`, parentsSchema);
    const before = merge === head.sha ? undefined : parents[0]?.sha;
    const shared = before && (await mergeBaseOf(client, before, head.sha));
    const from =
      shared && shared !== head.sha ? shared : await mergeBaseOf(client, base.sha, head.sha);
    if (from) return from;
    throw new TransientError(`GitHub does not show where #${number} left ${base.ref}.`);
  }
}

/** A merge queue keeps each of its commits on a branch of its own. */
export async function queuedCommits(client: GithubClient): Promise<string[]> {
  const path = `${client.repoPath}/git/matching-refs/${QUEUE_BRANCHES}`;
  // An empty repository answers 409.
  const refs = (await client.get(path, refsSchema).catch(noneIf(409))) ?? [];
  return refs.filter(({ ref }) => QUEUE_REF.test(ref)).map(({ object }) => object.sha);
}
