import type { Markup } from '../../forge.js';
import { samePerson } from '../../people.js';
import type { LineComment } from '../../pull-request.js';
import type { Brief } from '../brief.js';
import { findingKey } from '../pull-venue.js';
import type { Item } from '../schemas.js';
import { isSettled } from '../shown.js';
import { approves, describeTerms, votersOf } from '../tally.js';
import { isBlock } from '../vocabulary.js';
import { feedbackSoFar, STATUS } from './issue.js';
import { bullets, decisionText, link, paragraphs, standingOf } from './text.js';

const FINDING_ID = /^\*\*(F\d+)\*\*/;
const CHECK_MARKS = { pending: '🟡', failure: '🔴', success: '🟢' };

const HOW_TO = `<details><summary>How to take part</summary>

Review this pull request as usual. An approving review approves the documents' words as they are at that commit, and a request for changes blocks them. A comment on a line goes into the record.

In a comment, anyone can start a line with \`/feedback concern TEXT\` or \`/reply F3 TEXT\`. A stakeholder also has \`/signoff abstain\`, \`/signoff withdraw\`, \`/signoff reject: REASON\` and \`/delegate HANDLE\`. The author has \`/resolve F3 incorporated|declined|deferred [REASON]\`, \`/request-signoff\`, \`/extend DAYS|DATE\`, \`/stakeholders add|remove HANDLE\`, \`/postpone DATE REASON\` and \`/cancel\`. An admin has \`/overrule HANDLE REASON\`.

</details>`;

/** The one comment that shows a pull request's round. */
export function statusComment(round: Brief, markup: Markup): string {
  const { text, mention, fileUrl } = markup;
  const { check, outcome, verdict, stage, pull_request: pull } = round;
  const documents = (pull?.documents ?? []).map(({ path, change }) =>
    change === 'deleted'
      ? `${text(path)} (deleted)`
      : `${link(text(path), fileUrl(path, pull?.head))} (${change})`,
  );
  const voters = votersOf(round);
  const seats = round.stakeholders
    .filter(
      (seat) => voters.includes(seat) || seat.decision || !samePerson(seat.login, round.owner),
    )
    .map((seat) => {
      const aside = voters.includes(seat) ? '' : ' (their approval does not count toward the rule)';
      // No task list: anyone with write access could tick a box in Plenum's name.
      const mark = approves(seat) ? '✅' : isBlock(seat.decision) ? '❌' : '⬜';
      return `${mark} ${mention(seat.login)} - ${decisionText(seat, text)}${aside}`;
    });
  const related = round.related?.map(
    (one) => `${link(text(one.title), fileUrl(one.path))} (${text(standingOf(one))})`,
  );
  const isDue = (stage === 'feedback' || stage === 'signoff') && !isSettled(verdict);
  const headline =
    check && !outcome
      ? `${CHECK_MARKS[check.state]} ${text(check.description)}`
      : STATUS[outcome ?? stage];

  return paragraphs(
    `## ${headline}`,
    bullets([
      ...documents.map((document) => `**Document:** ${document}`),
      `**Rule:** ${text(describeTerms(round))}`,
      verdict && `**Tally:** ${text(verdict.reason)}`,
      isDue && `**${stage === 'signoff' ? 'Sign-off' : 'Feedback'} due:** ${round.deadlineShown}`,
      round.postponedUntilShown && `**Postponed until:** ${round.postponedUntilShown}`,
      round.reason && `**Reason:** ${text(round.reason)}`,
      round.policyWarning && `**Note:** ${text(round.policyWarning)}`,
      related && `**Related decisions:** ${related.join(', ')}`,
      round.dashboard &&
        `**Dashboard:** ${link('This round, with every text in full', round.dashboard)}`,
      round.record && `**Record:** ${text(round.record)}`,
    ]),
    seats.length > 0 && paragraphs('### Reviewers', bullets(seats)),
    round.itemCount > 0 &&
      paragraphs(
        feedbackSoFar(round, markup),
        'Comments on lines are not repeated here, unless they hold the verdict.',
      ),
    stage !== 'closed' && HOW_TO,
    `_Plenum keeps this comment up to date for the round \`${round.permanent_id}\`._`,
  );
}

interface FindingOnLine {
  key: string;
  path: string;
  line: number;
  body: string;
}

function findingComment({ id, author, type, text: words }: Item, { text }: Markup): string {
  return `**${id}** from ${text(author)} (${type}): ${text(words)}`;
}

/** The agents' review. A finding that an earlier round has `posted` on its line is only pointed to. */
export function findingsReview(
  { uid, findings = [] }: Brief,
  posted: readonly LineComment[],
  markup: Markup,
): { body: string; lines: FindingOnLine[] } {
  const lines: FindingOnLine[] = [];
  const listed: string[] = [];
  for (const item of findings) {
    const { path = '', line } = item.place ?? {};
    const body = findingComment(item, markup);
    const earlier = posted.findLast(
      (one) =>
        one.ownKey &&
        one.path === path &&
        one.line === line &&
        one.body.trim().replace(FINDING_ID, '') === body.trim().replace(FINDING_ID, ''),
    );
    const was = earlier && FINDING_ID.exec(earlier.body.trim())?.[1];
    if (!line) listed.push(`${body} (${markup.text(path)})`);
    else if (!was) lines.push({ key: findingKey(uid, item.id), path, line, body });
    else
      listed.push(
        `**${item.id}** is already on line ${line} of ${markup.text(path)}, as ${was} of an earlier round. Answer it with \`/reply ${item.id} TEXT\`.`,
      );
  }
  const body = paragraphs(
    "Plenum's agents have read the documents. What they found is advice, and neither approves nor blocks.",
    bullets(listed),
  );
  return { body, lines };
}

export function followUpText({ permanent_id, outcome, pull_request }: Brief): {
  title: string;
  body: string;
} {
  return {
    title: `Record round ${permanent_id} as ${outcome}`,
    body: `This brings the record of #${pull_request?.number} to the branch, with any Status that follows from it. Its check passes for as long as it holds exactly what Plenum wrote.`,
  };
}

export function followUpComment(round: Brief, followUp: number, { mention }: Markup): string {
  return `${mention(round.owner)} The branch takes no commits from Plenum, so #${followUp} brings the record there. Please merge it.`;
}
