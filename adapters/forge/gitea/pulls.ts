import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import { includesPerson, samePerson } from '../../../domain/people.js';
import { type Check, CHECK_NAME, type PullRequest } from '../../../domain/pull-request.js';
import { listed, shorten } from '../../../domain/words.js';
import { fitBody } from '../limits.js';
import { ownText, withMarker } from '../marker.js';
import type { PullRequests, Remarks } from '../pulls.js';
import { instant } from '../stamps.js';
import type { GiteaClient } from './client.js';
import { noneIf, refusedWith, saidIn } from './failures.js';
import { findCommit, mergeBase, refAt, refsUnder } from './git.js';
import { giteaTitle } from './markup.js';
import { authorSchema, personOf } from './payloads.js';
import { FeedbackReader, isSubmitted, listReviews } from './reviews.js';
import { lastOf, timelineOf } from './timeline.js';

const DESCRIPTION_LENGTH = 254;

const numbered = z.object({ number: z.number() });
const branchPayload = z.object({ label: z.string(), repo_id: z.number() });
const pullPayload = numbered.extend({
  html_url: z.string(),
  title: z.string(),
  user: authorSchema,
  /** Its title starts with `WIP:`, or with what the server has in its place. */
  draft: z.boolean(),
  state: z.enum(['open', 'closed']),
  base: branchPayload,
  head: branchPayload,
  merge_base: z.string(),
  closed_at: instant.nullish(),
  merged: z.boolean(),
  merged_at: instant.nullish(),
  merged_by: authorSchema,
  merge_commit_sha: z.string().nullish(),
});
const statusPayload = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
  creator: authorSchema,
});

type PullPayload = z.infer<typeof pullPayload>;

export class GiteaPulls implements PullRequests {
  private readonly reader: FeedbackReader;

  constructor(private readonly client: GiteaClient) {
    this.reader = new FeedbackReader(client);
  }

  async get(number: number): Promise<PullRequest | undefined> {
    const payload = await this.client.find(`pulls/${number}`, pullPayload);
    return payload && this.pullOf(payload);
  }

  async openNumbers(): Promise<number[]> {
    // The list of pull requests would look into git for each of them.
    const { items } = await this.client.list('issues', numbered, { type: 'pulls', state: 'open' });
    return items.map(({ number }) => number).sort((a, b) => a - b);
  }

  async endingOn(commit: string): Promise<PullRequest[]> {
    const numbers = [...(await refsUnder(this.client, 'pull'))]
      .filter(([, head]) => head === commit)
      .flatMap(([ref]) => /^refs\/pull\/(\d+)\/head$/.exec(ref)?.[1] ?? [])
      .map(Number);
    const pulls: PullRequest[] = [];
    for (const number of numbers.sort((a, b) => a - b)) {
      const payload = await this.client.find(`pulls/${number}`, pullPayload);
      if (payload?.state === 'open') pulls.push(await this.pullOf(payload, commit));
    }
    return pulls;
  }

  async history(number: number): ReturnType<PullRequests['history']> {
    const events = await timelineOf(this.client, number);
    return {
      reopenedAt: lastOf(events, 'reopen')?.created_at,
      retargetedAt: lastOf(events, 'change_target_branch')?.created_at,
    };
  }

  feedback(number: number): ReturnType<PullRequests['feedback']> {
    return this.reader.read(number);
  }

  async requestReviews(number: number, logins: string[]): Promise<string[]> {
    const known = (await listReviews(this.client, number))
      .filter(({ state }) => state !== 'PENDING')
      .map(({ user }) => user.login);
    const refused = new Map<string, string[]>();
    // One at a time, since one who cannot be asked would fail the whole request.
    for (const login of logins.filter((one) => !includesPerson(known, one))) {
      try {
        const request = { reviewers: [login] };
        await this.client.write('POST', `pulls/${number}/requested_reviewers`, request);
      } catch (error) {
        if (!refusedWith(error, 403, 404, 422)) throw error;
        const why = saidIn(error).replace(/ \[.*/, '');
        refused.set(why, [...(refused.get(why) ?? []), login]);
      }
    }
    return [...refused].map(
      ([why, people]) => `Not asked for a review: ${listed(people)}. Gitea refuses it (${why}).`,
    );
  }

  async withdrawRequests(number: number, logins: string[]): Promise<void> {
    const reviews = await listReviews(this.client, number);
    for (const login of logins) {
      const latest = reviews.findLast(({ user }) => samePerson(user.login, login));
      if (latest?.state !== 'REQUEST_REVIEW') continue;
      await this.client
        .write('DELETE', `pulls/${number}/requested_reviewers`, { reviewers: [login] })
        .catch(noneIf(403, 404, 422));
    }
  }

  /** Gitea takes a comment on any line, also outside the diff. */
  async review(number: number, key: string, { commit, body, lines }: Remarks): Promise<void> {
    const isPlenum = await this.client.isPlenum();
    const own = (await listReviews(this.client, number)).filter(({ user }) => isPlenum(user));
    if (own.some((one) => isSubmitted(one) && ownText(one, isPlenum).ownKey === key)) return;
    // Gitea adds the comments one by one, so a failed attempt may have left some in an unsent review.
    for (const { id } of own.filter(({ state }) => state === 'PENDING')) {
      await this.client.write('DELETE', `pulls/${number}/reviews/${id}`);
    }
    await this.client.write('POST', `pulls/${number}/reviews`, {
      event: 'COMMENT',
      commit_id: commit,
      body: withMarker(key, fitBody(body)),
      comments: lines.map((remark) => ({
        path: remark.path,
        new_position: remark.line,
        body: withMarker(remark.key, fitBody(remark.body)),
      })),
    });
  }

  async setCheck(commit: string, { state, description, url = '' }: Check): Promise<void> {
    const isPlenum = await this.client.isPlenum();
    const words = shorten(description.trim(), DESCRIPTION_LENGTH);
    const { items } = await this.client.list(`statuses/${commit}`, statusPayload, {
      sort: 'leastindex',
    });
    const [latest] = items
      .filter(({ context }) => context === CHECK_NAME)
      .sort((a, b) => b.id - a.id);
    const isSaid =
      latest?.status === state && latest.description === words && latest.target_url === url;
    if (isSaid && isPlenum(latest.creator)) return;
    const status = { context: CHECK_NAME, state, description: words, target_url: url };
    await this.client.write('POST', `statuses/${commit}`, status);
  }

  async propose(
    from: string,
    into: string,
    { title, body }: { title: string; body: string },
  ): Promise<PullRequest> {
    const { login: poster } = await this.client.account();
    const isPlenum = await this.client.isPlenum();
    const { items } = await this.client.list('pulls', pullPayload, { state: 'all', poster });
    const earlier = items.findLast(
      ({ user, head, base }) =>
        isPlenum(user) && head.label === from && head.repo_id === base.repo_id,
    );
    if (earlier) return this.pullOf(earlier);
    const content = { title: giteaTitle(title), body: fitBody(body) };
    const request = { ...content, head: from, base: into };
    return this.pullOf(await this.client.write('POST', 'pulls', request, pullPayload));
  }

  private async pullOf(payload: PullPayload, knownHead?: string): Promise<PullRequest> {
    const { number, user, merged, state } = payload;
    // The head that Gitea names is the branch's. That moves on after a merge, and after a push to a
    // fork it is a commit that this repository does not have yet.
    const head = knownHead ?? (await refAt(this.client, `pull/${number}/head`));
    if (!head) throw new TransientError(`Gitea does not have the commits of #${number} yet.`);
    return {
      number,
      url: payload.html_url,
      title: payload.title,
      author: personOf(user),
      isOwn: (await this.client.isPlenum())(user),
      isDraft: payload.draft,
      state: merged ? 'merged' : state,
      head,
      base: payload.base.label,
      ...(merged ? await this.merging(payload, head) : await this.closing(payload)),
    };
  }

  private async closing({ number, state, closed_at }: PullPayload): Promise<Partial<PullRequest>> {
    if (state === 'open' || !closed_at) return {};
    const closing = lastOf(await timelineOf(this.client, number), 'close');
    return { ended: { at: closed_at, by: closing && personOf(closing.user) } };
  }

  private async merging(payload: PullPayload, head: string): Promise<Partial<PullRequest>> {
    const { number, merge_commit_sha: commit, merged_at: at, merged_by } = payload;
    if (!commit || !at) throw new TransientError(`Gitea is still merging #${number}.`);
    // Gitea's own merge base is from its last look for conflicts, which may be out of date. It
    // serves only where the base branch has taken the very commits, and so shows no fork any more.
    const before =
      commit === head ? undefined : (await findCommit(this.client, commit))?.parents[0];
    const fork = before && (await mergeBase(this.client, before.sha, head));
    const from = fork && fork !== head ? fork : payload.merge_base;
    return { ended: { at, by: personOf(merged_by) }, merge: { commit, from } };
  }
}
