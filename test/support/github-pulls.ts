import { type Git, hunkUpTo, type Json } from './github-git.js';

/** What GitHub knows of a pull request and the emulator does not. */
export interface Pull {
  number: number;
  author: Json;
  /** Its branch. A fork's is `forks/<login>/<name>`, since GitHub shares objects with forks. */
  ref: string;
  head: string;
  base: { ref: string; sha: string };
  updatedAt: string;
  timeline: Json[];
  lineComments: Json[];
  /** The commits that GitHub has moved approvals to, by review. */
  movedApprovals: Map<number, string>;
  merge?: { merged_at: string; merged_by: Json; merge_commit_sha: string };
}

export interface NewReview {
  event: string;
  body?: string;
  commit_id?: string;
  comments?: { path: string; line: number; body: string; in_reply_to_id?: number }[];
}

export type PullState = ReturnType<typeof pullState>;

const now = () => new Date().toISOString();

/**
 * The emulator numbers pull requests, and keeps their state, reviews and plain comments. This
 * keeps the rest, and announces each change as GitHub would.
 */
export function pullState(git: Git, read: (path: string) => Promise<Json>) {
  const pulls = new Map<number, Pull>();
  const statuses = new Map<string, Json[]>();
  const listeners = new Set<(event: string, payload: object) => void>();
  let lastId = 5_000_000_000;
  const nextId = () => (lastId += 1);

  const shown = (json: Json, { head, base, updatedAt, merge } = pulls.get(json.number)!) => ({
    ...json,
    head: { ...json.head, sha: head },
    base: { ...json.base, ...base },
    updated_at: updatedAt,
    ...(merge && { ...merge, state: 'closed', merged: true, closed_at: merge.merged_at }),
  });
  const payloadOf = async ({ number }: Pull) => shown(await read(`pulls/${number}`));

  async function announce(pull: Pull, event: string, action: string) {
    pull.updatedAt = now();
    const pull_request = await payloadOf(pull);
    for (const listener of listeners) listener(event, { action, pull_request });
  }

  function note(pull: Pull, event: string, actor: Json, more = {}) {
    const id = nextId();
    pull.timeline.push({ id, node_id: `E_${id}`, event, actor, created_at: now(), ...more });
  }

  const changesOf = async (pull: Pull, commit = pull.head) =>
    git.changes(pull.merge ? pull.base.sha : await git.tip(`heads/${pull.base.ref}`), commit);

  return {
    pulls,
    statuses,
    listeners,
    /** Set once `main` requires the check. */
    protection: undefined as { allowPushes: boolean } | undefined,
    nextId,
    shown,
    payloadOf,
    announce,
    note,
    changesOf,

    /** `create` has the emulator open it. */
    async open(ref: string, base: string, create: () => Promise<Json>) {
      const [head, sha] = [await git.tip(ref), await git.tip(`heads/${base}`)];
      const { number, user } = await create();
      const pull: Pull = {
        ...{ number, author: user, ref, head, base: { ref: base, sha }, updatedAt: now() },
        ...{ timeline: [], lineComments: [], movedApprovals: new Map() },
      };
      pulls.set(number, pull);
      await announce(pull, 'pull_request', 'opened');
      return pull;
    },

    /** Open pull requests follow their branch. */
    async pushed(ref: string, head: string) {
      for (const pull of [...pulls.values()].filter((one) => one.ref === ref)) {
        if ((await payloadOf(pull)).state !== 'open') continue;
        pull.base.sha = await git.tip(`heads/${pull.base.ref}`);
        pull.head = head;
        await announce(pull, 'pull_request', 'synchronize');
      }
    },

    /** Undefined if a line is further than `context` from any change. */
    async review(
      pull: Pull,
      given: NewReview,
      create: (review: object) => Promise<Json>,
      context?: number,
    ) {
      const { event, body, commit_id = pull.head, comments = [] } = given;
      const changes = comments.length > 0 ? await changesOf(pull, commit_id) : [];
      const hunks = comments.map(({ path, line }) => {
        const change = changes.find((one) => one.path === path);
        return change && hunkUpTo(change, line, context);
      });
      if (hunks.includes(undefined)) return undefined;
      const review = await create({ event, body, commit_id });
      for (const [index, comment] of comments.entries()) {
        pull.lineComments.push({
          ...{ ...comment, id: nextId(), pull_request_review_id: review.id, user: review.user },
          ...{ commit_id, original_commit_id: commit_id, original_line: comment.line },
          ...{ diff_hunk: hunks[index], side: 'RIGHT', subject_type: 'line' },
          ...{ created_at: review.submitted_at, updated_at: review.submitted_at },
        });
      }
      await announce(pull, 'pull_request_review', 'submitted');
      return review;
    },
  };
}
