import { setTimeout as sleep } from 'node:timers/promises';
import { rfc } from '../fixtures/round/pulls.js';
import type { TestGitea } from '../support/gitea.js';
import type { Http } from '../support/http.js';
import { insist } from './workload.js';

/** What people did on one pull request. */
export interface PullStory {
  number: number;
  path: string;
  outcome: 'approved' | 'bypassed';
  /** In their order, as `login decision`. */
  reviews: string[];
  /** Commits whose text never had the approvals that it needs. */
  unapproved: string[];
  /** Commits that were `success` while an approval was still missing. */
  passedEarly: string[];
  /** How many comments with each of these words it should have. */
  comments: Record<string, number>;
}

export const LINE_COMMENT = 'Why not by the week?';

export interface PullPlan {
  api: Http;
  gitea: TestGitea;
  isOver: () => boolean;
}

/** Proposals side by side, which people take to the merge on Gitea alone. */
export async function runPulls({ api, gitea, isOver }: PullPlan) {
  const stories: PullStory[] = [];
  const ann = gitea.as('ann');
  const until = (what: string, look: () => Promise<unknown>, accept) =>
    insist(isOver, what, async () => ({ status: 200, body: await look() }), accept);

  async function propose(name: string, outcome: PullStory['outcome']) {
    const path = `text/${name}.md`;
    const text = (price: string) => ({ [path]: rfc(name, price).replace('Wind is free.', 'TBD') });
    const number = await ann.openPull({ files: text('hour'), fork: name.startsWith('a') });
    const story: PullStory = {
      ...{ number, path, outcome, reviews: [], unapproved: [], passedEarly: [] },
      comments: { 'keeps this comment': 1, 'Its record is': 1 },
    };
    const statuses = async () => gitea.statuses(await gitea.headOf(number));
    const untilCheck = (words: string) =>
      until(`#${number} ${words}`, statuses, (all) => all.at(-1)?.description.includes(words));
    const approve = async (login: string) => {
      if ((await statuses()).some(({ state }) => state === 'success'))
        story.passedEarly.push(await gitea.headOf(number));
      await gitea.as(login).review(number, 'approve');
      story.reviews.push(`${login} approve`);
    };

    await gitea.as('bo').review(number, 'request_changes', { body: 'Too short.' });
    story.reviews.push('bo block');
    await gitea.as('cy').replyOnLine(number, path, 7, LINE_COMMENT);
    story.unapproved.push(await gitea.headOf(number));
    await untilCheck('Blocked by bo');
    await until(
      `#${number} findings`,
      () => gitea.botReviews(number),
      (all) => all.length > 0,
    );

    await ann.push(number, text('day'));
    await approve('bo');
    await untilCheck('It needs 1 more');
    await approve('cy');
    await untilCheck('Approved by bo, cy');

    story.unapproved.push(await ann.push(number, text('month')));
    await approve('dee');
    await untilCheck('It needs 1 more');
    Object.assign(story.comments, { 'as it is now': 1, 'for an earlier version': 1 });

    if (outcome === 'approved') {
      await ann.push(number, text('week'));
      await approve('bo');
      await approve('cy');
      Object.assign(story.comments, { 'as it is now': 2, 'for an earlier version': 2 });
      await untilCheck('Approved by bo, cy');
    }
    const merger = outcome === 'approved' ? ann : gitea.as('admin-of-acme');
    await until(`#${number} merge`, () => merger.merge(number, { force: merger !== ann }), Boolean);
    const url = `/v1/rounds/pr:${number}`;
    await insist(
      isOver,
      url,
      () => api.get(url),
      ({ stage }) => stage === 'closed',
    );
    stories.push(story);
  }

  await Promise.all(
    ['a', 'b', 'c'].map(async (lane) => {
      for (let n = 1; n === 1 || !isOver(); n++) {
        await propose(`${lane}${n}`, lane === 'c' && n % 2 === 1 ? 'bypassed' : 'approved');
        await sleep(500);
      }
    }),
  );
  return stories;
}
