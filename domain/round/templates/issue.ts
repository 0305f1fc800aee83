import type { Brief } from '../brief.js';
import type { Stakeholder } from '../schemas.js';
import { counted, fitBytes } from '../../words.js';
import { describeRule } from '../tally.js';
import { isApproval, type Outcome, type Stage } from '../vocabulary.js';
import {
  bullets,
  decisionText,
  githubText,
  itemLine,
  linkTarget,
  mention,
  paragraphs,
  reviewTitle,
} from './text.js';

const MAX_TITLE_BYTES = 190;
const MAX_VERSION_BYTES = 40;

const STATUS: Record<Stage | Outcome, string> = {
  opening: '🟡 Open for Feedback',
  feedback: '🟡 Open for Feedback',
  synthesis: '🔵 Synthesis',
  signoff: '🟠 Sign-off',
  closed: '⚪ Closed',
  approved: '🟢 Approved',
  cancelled: '⚪ Cancelled',
  superseded: '⚪ Superseded',
};

const HOW_TO_GIVE_FEEDBACK = `## 📝 How to Provide Feedback

Read the document, then comment here. Start a line with a command:

| Command | For |
|---|---|
| \`/feedback clarification\` | Something unclear |
| \`/feedback concern\` | A problem; it holds up sign-off until it is resolved |
| \`/feedback suggestion\` | An improvement |
| \`/feedback addition\` | A missing requirement |
| \`/feedback none\` | You have read it and have nothing to add |

Other types are \`priority\`, \`scope\`, \`dependency\`, \`technical-risk\` and \`story-split\`. A stakeholder's plain comment counts too. You can add a priority and a section:

\`\`\`text
/feedback concern high section:"Goals" The second goal cannot be measured.
\`\`\``;

const HOW_TO_SIGN_OFF = `## ✍️ How to Sign Off

Comment with one of these. Your latest decision stands, and an edited approval lapses.

| Command | Says |
|---|---|
| \`/signoff approve\` | I approve the document as it is now |
| \`/signoff approve-note: TEXT\` | I approve, with a note for the record |
| \`/signoff block: REASON\` | This must not go ahead |
| \`/signoff abstain\` | I leave it to the others |
| \`/signoff withdraw\` | I take back my decision |`;

const OWNER_COMMANDS = `<details><summary>The owner's commands</summary>

\`/resolve F3 incorporated|declined|deferred [REASON]\`, \`/close-feedback\`, \`/accept N\`, \`/request-signoff [REASON]\`, \`/reopen-feedback [DAYS]\`, \`/extend DAYS|DATE\`, \`/stakeholders add|remove HANDLE\`, \`/cancel\`

</details>`;

/** A title is plain text, but a handle in it would still read as a mention. */
export function issueTitle({ document }: Brief): string {
  const title = fitBytes(document.title, MAX_TITLE_BYTES);
  const version = fitBytes(document.version, MAX_VERSION_BYTES);
  return reviewTitle({ document: { ...document, title, version } }).replaceAll('@', '@\u200B');
}

export function issueBody(round: Brief, documentUrl: string): string {
  const { document, stage, verdict } = round;
  const facts = [
    `**Document Key:** \`${round.id}\``,
    `**Document:** [${githubText(document.path)}](${linkTarget(documentUrl)})`,
    `**Version:** ${githubText(document.version)}`,
    `**Owner:** ${mention(round.owner)}`,
    `**Status:** ${STATUS[round.outcome ?? stage]}`,
    round.record && `**Record:** ${githubText(round.record)}`,
  ];
  return paragraphs(
    `# 📣 ${githubText(reviewTitle(round))}`,
    facts.filter(Boolean).join('\n'),
    '## 📅 Deadline',
    `**${verdict ? 'Sign-off' : 'Feedback'} Due:** ${round.deadlineShown}`,
    '## 📋 Document Summary',
    ...round.summary.split(/\n{2,}/).map(githubText),
    '## 👥 Stakeholder Feedback Status',
    bullets(round.stakeholders.map(feedbackLine)),
    signoffStatus(round),
    feedbackSoFar(round),
    stage === 'signoff' && HOW_TO_SIGN_OFF,
    stage !== 'closed' && HOW_TO_GIVE_FEEDBACK,
    stage !== 'closed' && OWNER_COMMANDS,
    '## 🔄 Review Status',
    progress(round),
    `_Round ${round.number} was opened by ${githubText(round.opened_by)}. Plenum rewrites this text, so respond in a comment._`,
  );
}

function feedbackLine({ login, responded }: Stakeholder): string {
  return checked(
    responded,
    `${mention(login)} - ${responded ? '✅ Responded' : '⏳ Pending feedback'}`,
  );
}

function signoffStatus({ verdict, rule, stakeholders }: Brief): string | undefined {
  if (!verdict) return undefined;
  const lines = stakeholders.map((one) =>
    checked(
      isApproval(one.decision) && !one.stale,
      `${githubText(one.login)} - ${decisionText(one, githubText)}`,
    ),
  );
  return paragraphs(
    '## 🗳️ Sign-off Status',
    `**Rule:** ${githubText(describeRule(rule))}`,
    `**Verdict (${verdict.state.replace('_', ' ')}):** ${githubText(verdict.reason)}`,
    bullets(lines),
  );
}

function feedbackSoFar({ sections, itemCount, openItemCount }: Brief): string | undefined {
  if (itemCount === 0) return undefined;
  const shown = sections.reduce((sum, { items }) => sum + items.length, 0);
  return paragraphs(
    '## 💬 Feedback',
    `${counted(itemCount, 'item')}, ${openItemCount} open.`,
    ...sections.flatMap(({ section, items }) => [
      `### ${githubText(section ?? 'General')}`,
      bullets(items.map((item) => itemLine(item, githubText))),
    ]),
    shown < itemCount && `The dashboard and the record have the other ${itemCount - shown}.`,
  );
}

function progress({ stakeholders, verdict, outcome }: Brief): string {
  const everyone = stakeholders.every(({ responded }) => responded);
  return bullets([
    checked(everyone, 'All stakeholders have provided feedback'),
    checked(verdict !== undefined, 'Feedback synthesized, ready for sign-off'),
    checked(outcome === 'approved', 'Approved'),
  ]);
}

function checked(done: boolean, text: string): string {
  return `[${done ? 'x' : ' '}] ${text}`;
}
