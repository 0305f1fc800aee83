import { randomUUID } from 'node:crypto';
import { CHECK_NAME } from '../../domain/pull-request.js';
import { type Fault, startFaultProxy } from './fault-proxy.js';
import {
  ADMIN,
  BOT,
  type GithubOptions,
  REPO,
  signatureOf,
  startGithub,
  type TestGithub,
} from './github-emulator.js';
import { type Git, gitOn, type Json } from './github-git.js';
import { pullRoutes } from './github-pull-routes.js';
import { type NewReview, type Pull, type PullState, pullState } from './github-pulls.js';
import type { Actor, Changes, TestForge } from './test-forge.js';

const EVENTS = { approve: 'APPROVE', request_changes: 'REQUEST_CHANGES', comment: 'COMMENT' };
/** A person can comment on any line of a changed file. */
const WHOLE_FILE = 1_000_000;

export type TestGithubForge = Awaited<ReturnType<typeof startGithubForge>>;

/** The emulator, with what it lacks for pull requests. */
export async function startGithubForge(options: GithubOptions = {}) {
  // Plenum's first request comes after `routes` is made.
  const github: TestGithub = await startGithub(options, (request, forward) =>
    routes(request, forward),
  );
  const git = gitOn(github.admin);
  const state = pullState(git, (path) => github.admin('GET', path));
  const routes: Fault = pullRoutes({
    state,
    git,
    all: github.all,
    accountOf: async ({ headers }) =>
      / ghs_/.test(headers.authorization ?? '')
        ? { login: 'plenum-app[bot]', type: 'Bot' }
        : github.admin('GET', `/users/${BOT}`),
  });
  const webhooks = webhookSender(github, state);
  const isBots = ({ user }: Json) => user.login === BOT;

  return {
    ...github,
    key: 'github' as const,
    as: (login: string) => actor(github, git, state, login),
    async startBranch(name: string, files: Changes = {}) {
      const main = await git.tip('heads/main');
      await git.point(
        `heads/${name}`,
        Object.keys(files)[0] ? await git.commit(main, files) : main,
      );
    },
    requireCheck: async ({ allowPushes = false } = {}) => void (state.protection = { allowPushes }),
    pulls: async () =>
      (await github.all('pulls?state=all&direction=asc&')).map(
        ({ number, user, state: shown }) => ({
          number,
          author: user.login,
          state: state.pulls.get(number)?.merge ? 'merged' : shown,
        }),
      ),
    headOf: async (number: number) => state.pulls.get(number)!.head,
    statuses: async (commit: string) =>
      checksOf(state, commit).map(({ state, description, target_url }) => ({
        state,
        description,
        url: target_url ?? undefined,
      })),
    requestedReviewers: async (number: number): Promise<string[]> =>
      (await github.admin('GET', `pulls/${number}`)).requested_reviewers.map(({ login }) => login),
    botReviews: async (number: number) =>
      (await github.all(`pulls/${number}/reviews?`)).filter(isBots).map((review) => ({
        // As it is asked for, which is also Gitea's word for it.
        state: review.state.replace('COMMENTED', 'COMMENT') as string,
        body: review.body as string,
        lines: state.pulls
          .get(number)!
          .lineComments.filter((comment) => comment.pull_request_review_id === review.id)
          .map(({ path, line, body }) => ({ path, line, body })),
      })),
    sendWebhooksTo: webhooks.start,
    /** Puts a pull request into the merge queue, and gives the queue's commit. */
    async enqueue(number: number) {
      const { head, base } = state.pulls.get(number)!;
      const tip = await git.tip(`heads/${base.ref}`);
      const head_sha = await git.combine(tip, head, [tip, head]);
      await git.point(`heads/gh-readonly-queue/${base.ref}/pr-${number}-${tip}`, head_sha);
      const payload = { action: 'checks_requested', merge_group: { head_sha } };
      for (const listener of state.listeners) listener('merge_group', payload);
      return head_sha;
    },
    async close() {
      await webhooks.stopAll();
      await github.close();
    },
  } satisfies TestForge & Record<string, unknown>;
}

const checksOf = ({ statuses }: PullState, commit: string) =>
  (statuses.get(commit) ?? []).filter(({ context }) => context === CHECK_NAME);

function webhookSender(github: TestGithub, { pulls, listeners }: PullState) {
  const stops = new Set<() => Promise<void>>();

  async function start(serviceUrl: string) {
    // The emulator does not say that a comment is on a pull request.
    const relay = await startFaultProxy(serviceUrl, (request, forward) => {
      if (pulls.has(request.body.issue?.number)) request.body.issue.pull_request = {};
      request.headers['x-hub-signature-256'] = signatureOf(JSON.stringify(request.body));
      return forward();
    });
    const removeHook = await github.sendWebhooksTo(relay.url);
    function listener(event: string, payload: object) {
      const body = JSON.stringify({ ...payload, repository: { full_name: REPO } });
      const headers = { 'content-type': 'application/json', 'x-github-event': event };
      // GitHub neither waits for a delivery nor repeats one that fails.
      fetch(`${relay.url}/v1/webhooks/github`, { method: 'POST', headers, body }).catch(() => {});
    }
    async function stop() {
      if (!stops.delete(stop)) return;
      listeners.delete(listener);
      await removeHook();
      await relay.close();
    }
    listeners.add(listener);
    stops.add(stop);
    return stop;
  }

  return { start, stopAll: () => Promise.all([...stops].map((stop) => stop())) };
}

function actor(github: TestGithub, git: Git, state: PullState, login: string) {
  const onIssues = github.as(login);
  const call = (method: string, path: string, body?: object) =>
    github.call(login, method, path, body);
  const account = () => call('GET', `/users/${login}`);
  const pullOf = (number: number) => state.pulls.get(number)!;
  const baseOf = ({ base }: Pull) => git.tip(`heads/${base.ref}`);

  async function open(commit: string, base: string, { fork = false, ...content }) {
    const branch = `change-${randomUUID().slice(0, 8)}`;
    const ref = fork ? `forks/${login}/${branch}` : `heads/${branch}`;
    if (fork && !(await call('GET', `/repos/${login}/docs`))) await call('POST', 'forks', {});
    await git.point(ref, commit);
    const request = { ...content, base, head: fork ? `${login}:${branch}` : branch };
    return (await state.open(ref, base, () => call('POST', 'pulls', request))).number;
  }

  async function move(number: number, make: (pull: Pull, base: string) => Promise<string>) {
    const pull = pullOf(number);
    const head = await make(pull, await baseOf(pull));
    await git.point(pull.ref, head, true);
    await state.pushed(pull.ref, head);
    return head;
  }

  /** GitHub moves the approvals of the old head to the new one. */
  const forcePush = (number: number, make: (pull: Pull, base: string) => Promise<string>) =>
    move(number, async (pull, base) => {
      const [before, after] = [pull.head, await make(pull, base)];
      const reviews = await github.all(`pulls/${number}/reviews?`);
      state.note(pull, 'head_ref_force_pushed', await account(), { commit_id: after, before });
      for (const { id, state: said, commit_id } of reviews) {
        const isOfHead = (pull.movedApprovals.get(id) ?? commit_id) === before;
        if (said === 'APPROVED' && isOfHead) pull.movedApprovals.set(id, after);
      }
      return after;
    });

  async function edit(number: number, changes: object, action: string, entry = action) {
    state.note(pullOf(number), entry, await account());
    await call('PATCH', `pulls/${number}`, changes);
    await state.announce(pullOf(number), 'pull_request', action);
  }

  async function submit(number: number, review: NewReview): Promise<number> {
    const pull = pullOf(number);
    if (pull.author.login === login && review.event !== 'COMMENT') {
      throw new Error(`422: ${login} cannot approve or block their own pull request.`);
    }
    await call('DELETE', `pulls/${number}/requested_reviewers`, { reviewers: [login] });
    const create = (body: object) => call('POST', `pulls/${number}/reviews`, body);
    const created = await state.review(pull, review, create, WHOLE_FILE);
    if (!created) throw new Error(`422: #${number} does not change that file or line.`);
    return created.id;
  }

  return {
    ...onIssues,
    async comment(number: number, body: string) {
      const comment = await onIssues.comment(number, body);
      if (state.pulls.has(number)) pullOf(number).updatedAt = new Date().toISOString();
      return comment;
    },
    async openPull({ files, title = 'A change', base = 'main', draft, fork }) {
      const commit = await git.commit(await git.tip(`heads/${base}`), files);
      return open(commit, base, { title, draft, fork });
    },
    openTwin: (number, base = 'main') => open(pullOf(number).head, base, { title: 'A twin' }),
    push: (number, files) => move(number, ({ head }) => git.commit(head, files)),
    rebase: (number) => forcePush(number, ({ head }, base) => git.combine(base, head, [base])),
    /** Replaces all commits with one that makes these changes to the base. */
    rewrite: (number: number, files: Changes) =>
      forcePush(number, (_, base) => git.commit(base, files)),
    mergeBaseInto: (number) =>
      move(number, ({ head }, base) => git.combine(base, head, [head, base])),
    async retarget(number, base) {
      pullOf(number).base = { ref: base, sha: await git.tip(`heads/${base}`) };
      await edit(number, { base }, 'edited', 'base_ref_changed');
    },
    markReady: (number) => edit(number, { draft: false }, 'ready_for_review'),
    review: (number, says, { body, commit, lines } = {}) =>
      submit(number, { event: EVENTS[says], body, commit_id: commit, comments: lines }),
    async replyOnLine(number, path, line, body) {
      const first = pullOf(number).lineComments.find(
        (one) => one.path === path && one.line === line,
      );
      const comments = [{ path, line, body, in_reply_to_id: first.id }];
      await submit(number, { event: 'COMMENT', commit_id: first.original_commit_id, comments });
    },
    async dismiss(number, review_id) {
      const path = `pulls/${number}/reviews/${review_id}`;
      const dismissed_review = {
        review_id,
        state: (await call('GET', path)).state.toLowerCase(),
        dismissal_message: 'Dismissed',
      };
      state.note(pullOf(number), 'review_dismissed', await account(), { dismissed_review });
      // With a message, the emulator would overwrite the review's text.
      await call('PUT', `${path}/dismissals`, {});
      await state.announce(pullOf(number), 'pull_request_review', 'dismissed');
    },
    /** The emulator's own merge would drop what the base has gained. */
    async merge(number, { how = 'merge', force = false } = {}) {
      const pull = pullOf(number);
      const { draft, state: shown } = await state.payloadOf(pull);
      const isRequired =
        state.protection && pull.base.ref === 'main' && !(force && login === ADMIN);
      const isPassed = checksOf(state, pull.head).at(-1)?.state === 'success';
      if (draft || shown !== 'open' || (isRequired && !isPassed)) return false;
      const [base, merged_by] = [await baseOf(pull), await account()];
      const sha = await git.combine(base, pull.head, how === 'merge' ? [base, pull.head] : [base]);
      await git.point(`heads/${pull.base.ref}`, sha);
      state.note(pull, 'merged', merged_by, { commit_id: sha });
      pull.merge = { merged_at: new Date().toISOString(), merged_by, merge_commit_sha: sha };
      await edit(number, { state: 'closed' }, 'closed');
      return true;
    },
    close: (number) => edit(number, { state: 'closed' }, 'closed'),
    async reopen(number) {
      pullOf(number).head = await git.tip(pullOf(number).ref);
      await edit(number, { state: 'open' }, 'reopened');
    },
  } satisfies Actor & Record<string, unknown>;
}
