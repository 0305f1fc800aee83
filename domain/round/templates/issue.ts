import type { Markup } from '../../forge.js';
import { counted, fitBytes, shorten } from '../../words.js';
import type { Brief, Excerpt } from '../brief.js';
import { approves, describeTerms } from '../tally.js';
import { isBlock, type Outcome, type Stage } from '../vocabulary.js';
import {
  bullets,
  decisionText,
  type Escape,
  itemLine,
  link,
  paragraphs,
  reviewTitle,
  sourceOfRule,
  standingOf,
} from './text.js';

const MAX_VERSION_BYTES = 40;

export const STATUS: Record<Stage | Outcome, string> = {
  opening: '🟡 Open for Feedback',
  feedback: '🟡 Open for Feedback',
  synthesis: '🔵 Synthesis',
  signoff: '🟠 Sign-off',
  closed: '⚪ Closed',
  approved: '🟢 Approved',
  rejected: '🔴 Rejected',
  postponed: '⏸️ Postponed',
  cancelled: '⚪ Cancelled',
  superseded: '⚪ Superseded',
  bypassed: '⚠️ Merged without approval',
};

const HOW_TO_GIVE_FEEDBACK = `## 📝 How to Provide Feedback

Read the document, then comment here. Start a line with a command:

| Command | For |
|---|---|
| \`/feedback clarification\` | Something unclear |
| \`/feedback concern\` | A problem. Sign-off starts over an open one only with a reason, and one that a stakeholder raises during sign-off holds the verdict until it is resolved |
| \`/feedback suggestion\` | An improvement |
| \`/feedback addition\` | A missing requirement |
| \`/feedback none\` | You have read it and have nothing to add |
| \`/reply F3 TEXT\` | An answer to an item |

Other types are \`priority\`, \`scope\`, \`dependency\`, \`technical-risk\` and \`story-split\`. A stakeholder's plain comment counts too. You can add a priority, and a section or a passage with new wording for it:

\`\`\`text
/feedback concern high section:"Goals" The second goal cannot be measured.
/feedback suggestion quote:"as soon as possible" replacement:"within two days"
\`\`\``;

const HOW_TO_SIGN_OFF = `## ✍️ How to Sign Off

Comment with one of these. Your latest decision stands, and an edited approval lapses.

| Command | Says |
|---|---|
| \`/signoff approve\` | I approve the document as it is now |
| \`/signoff approve-note: TEXT\` | I approve, with a note for the record |
| \`/signoff block: REASON\` | This must not go ahead |
| \`/signoff reject: REASON\` | I block, and the proposal should be turned down |
| \`/signoff abstain\` | I leave it to the others |
| \`/signoff withdraw\` | I take back my decision |
| \`/delegate HANDLE\` | Someone else decides in my seat |`;

const OWNER_COMMANDS = `<details><summary>The owner's commands</summary>

\`/resolve F3 incorporated|declined|deferred [REASON]\`, \`/close-feedback\`, \`/accept N\`, \`/request-signoff [REASON]\`, \`/reopen-feedback [DAYS]\`, \`/extend DAYS|DATE\`, \`/stakeholders add|remove HANDLE\`, \`/reject REASON\`, \`/postpone DATE REASON\`, \`/cancel\`. Under a binding policy, an admin has \`/overrule HANDLE REASON\`. A handle starts with an at sign.

</details>`;

/** A title is plain text, but a handle in it would still read as a mention. */
export function issueTitle({ document }: Brief, { maxTitleLength }: Markup): string {
  const version = fitBytes(document.version, MAX_VERSION_BYTES);
  const frame = reviewTitle({ document: { ...document, title: '…', version } });
  const title = shorten(document.title, maxTitleLength - frame.length);
  return reviewTitle({ document: { ...document, title, version } }).replaceAll('@', '@\u200B');
}

export function issueBody(round: Brief, markup: Markup): string {
  const { text, mention, fileUrl } = markup;
  const { document, stage, verdict } = round;
  const facts = [
    `**Document Key:** \`${round.id}\``,
    `**Document:** ${link(text(document.path), fileUrl(document.path))}`,
    !document.version_assumed && `**Version:** ${text(document.version)}`,
    `**Owner:** ${mention(round.owner)}`,
    `**Status:** ${STATUS[round.outcome ?? stage]}`,
    round.postponedUntilShown && `**Postponed until:** ${round.postponedUntilShown}`,
    round.reason && `**Reason:** ${text(round.reason)}`,
    round.dashboard &&
      `**Dashboard:** ${link('This round, with every text in full', round.dashboard)}`,
    round.record && `**Record:** ${text(round.record)}`,
  ];
  const responses = round.stakeholders.map(({ login, responded }) =>
    checked(responded, `${mention(login)} - ${responded ? '✅ Responded' : '⏳ Pending feedback'}`),
  );
  const related = round.related?.map(
    (one) => `${link(text(one.title), fileUrl(one.path))} (${text(standingOf(one))})`,
  );
  return paragraphs(
    `# 📣 ${text(reviewTitle(round))}`,
    facts.filter(Boolean).join('\n'),
    '## 📅 Deadline',
    `**${verdict ? 'Sign-off' : 'Feedback'} Due:** ${round.deadlineShown}`,
    '## 📋 Document Summary',
    ...round.summary.split(/\n{2,}/).map(text),
    related && paragraphs('## 🔗 Related Decisions', bullets(related)),
    '## 👥 Stakeholder Feedback Status',
    bullets(responses),
    signoffStatus(round, text),
    round.itemCount > 0 && feedbackSoFar(round, markup),
    stage === 'signoff' && HOW_TO_SIGN_OFF,
    stage !== 'closed' && HOW_TO_GIVE_FEEDBACK,
    stage !== 'closed' && OWNER_COMMANDS,
    '## 🔄 Review Status',
    progress(round),
    `_Round ${round.number} was opened by ${text(round.opened_by)}. Plenum rewrites this text, so respond in a comment._`,
  );
}

function signoffStatus(round: Brief, text: Escape): string | false {
  const { verdict, stakeholders } = round;
  const lines = stakeholders
    .filter(({ decision }) => verdict ?? isBlock(decision))
    .map((one) => checked(approves(one), `${text(one.login)} - ${decisionText(one, text)}`));
  if (!verdict) return lines.length > 0 && paragraphs('## ⛔ Standing Blocks', bullets(lines));
  return paragraphs(
    '## 🗳️ Sign-off Status',
    `**Rule:** ${text(describeTerms(round))}${sourceOfRule(round)}`,
    `**Verdict (${verdict.state.replaceAll('_', ' ')}):** ${text(verdict.reason)}`,
    bullets(lines),
  );
}

export function feedbackSoFar(round: Brief, markup: Markup): string {
  const [{ sections, itemCount, openItemCount }, { text }] = [round, markup];
  const shown = sections.reduce((sum, { items }) => sum + items.length, 0);
  return paragraphs(
    '## 💬 Feedback',
    `${counted(itemCount, 'item')}, ${openItemCount} open.`,
    ...sections.flatMap(({ section, items }) => [
      `### ${text(section ?? 'General')}`,
      bullets(items.map((item) => itemLine(item, text) + wayToWhole(item, round, markup))),
    ]),
    shown < itemCount && `The dashboard and the record have the other ${itemCount - shown}.`,
  );
}

function wayToWhole(
  item: Excerpt,
  { issue, pull_request, record, dashboard, id }: Brief,
  markup: Markup,
): string {
  if (!item.isCut) return '';
  if (pull_request && (item.comment_id || item.agent)) return ' (in full on this page)';
  const written = issue && item.comment_id && markup.commentUrl(issue.url, item.comment_id);
  const url = written || dashboard || (record && markup.fileUrl(record));
  if (url) return ` (${link('in full', url)})`;
  if (item.linked_issue) return ` (in full in #${item.linked_issue})`;
  return item.agent
    ? ` (in full with \`plenum round show ${id}\`)`
    : ' (in full in a comment below)';
}

function progress({ stakeholders, verdict, outcome }: Brief): string {
  const everyone = stakeholders.every(({ responded }) => responded);
  return bullets([
    checked(everyone, 'All stakeholders have provided feedback'),
    checked(verdict !== undefined, 'Feedback synthesized, ready for sign-off'),
    checked(outcome === 'approved', 'Approved'),
  ]);
}

function checked(done: boolean, label: string): string {
  return `[${done ? 'x' : ' '}] ${label}`;
}
