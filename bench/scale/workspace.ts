import { discussionText, prdText } from '../../test/fixtures/inbox/work.js';
import type { Folder } from '../../test/support/folder.js';

export const PEOPLE = Array.from({ length: 40 }, (_, n) => `person${n}`);

const REMARK =
  'The rollout needs a way back, and the cost of storage should be checked against last year before we commit to a date.';

function person(n: number): string {
  return PEOPLE[n % PEOPLE.length] as string;
}

/** A PRD with three stakeholders. Gives its key. */
export function writeProposal(folder: Folder, n: number): string {
  const stakeholders = [n, n + 1, n + 2].map((index) => `@${person(index)}`).join(', ');
  folder.write(`docs/prd/proposal-${n}.md`, prdText(`Proposal ${n}`, stakeholders));
  return `proposal-${n}`;
}

/** Discussions of twelve comments, each with a mention and an action that are still open. */
export function writeDiscussions(folder: Folder, from: number, to: number): void {
  for (let n = from; n < to; n++) {
    const comments = Array.from({ length: 10 }, (_, index): [string, string] => [
      person(n + index),
      `${REMARK}\n\nQ: What about point ${index}?`,
    ]);
    comments.push([person(n), `@${person(n + 20)} does this fit your plan?`]);
    comments.push([person(n), `ACTION: @${person(n + 21)} check the figures`]);
    const text = discussionText(comments, { title: `Topic ${n}` });
    folder.write(`discussions/topic-${n}.discussion.md`, text);
  }
}
