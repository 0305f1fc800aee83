import { escapeMarkdown, oneLine } from '../markdown.js';
import { shorten } from '../words.js';
import { agentKey, personKey } from '../people.js';
import { decodeText, encodeText, withLineEnds } from '../text.js';
import {
  type Action,
  type Callout,
  type Change,
  type Comment,
  type Discussion,
  type Edit,
  type Voter,
  VOTES,
} from './discussion.js';
import { describeDissent } from './dissent.js';
import { describeEdit } from './edit-wording.js';
import { summaryPath } from './paths.js';
import { isAdvisory } from './votes.js';

const EXCERPT_LENGTH = 100;
const CONTEXT_LENGTH = 200;
const STALE_READY = 'READY on another text of the proposal (stale)';
const EMPHASIS = /(?<!\S)(\*\*?|__?)(\S.*?)\1(?![\p{L}\p{N}])/gu;

export type SectionName =
  'DECISIONS' | 'OPEN_QUESTIONS' | 'CONCERNS' | 'ACTION_ITEMS' | 'AWAITING' | 'VOTES' | 'TIMELINE';

/** Escapes users' text, but lets a plain code span stay one. */
function text(content: string): string {
  const parts = oneLine(content).split(/((?<=^| )`[^`<]+`(?!`))/);
  const escaped = parts.map((part, index) =>
    index % 2 === 1 ? part : part.replace(/\S(?:.*\S)?/s, escapeMarkdown),
  );
  return escaped.join('');
}

function handle(name: string): string {
  return `@${escapeMarkdown(name.replace(/^@/, ''))}`;
}

function section(title: string, blocks: string[], empty: string): string {
  const filled = blocks.filter(Boolean);
  return [`## ${title}`, ...(filled.length > 0 ? filled : [`_${empty}_`])].join('\n\n');
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

/** One subsection for each name, in order of first appearance. */
function byName<Item>(
  { votes, comments }: Discussion,
  items: Item[],
  nameOf: (item: Item) => string,
  render: (item: Item) => string,
): string[] {
  const agents = new Set([
    ...votes.flatMap(({ agent, participant }) => (agent ? agentKey(participant) : [])),
    ...comments.flatMap(({ agent, author }) => (agent ? agentKey(author) : [])),
  ]);
  const groups = new Map<string, { name: string; lines: string[] }>();
  for (const item of items) {
    const name = nameOf(item);
    const key = personKey({ login: name, agent: agents.has(agentKey(name)) });
    const group = groups.get(key) ?? { name, lines: [] };
    group.lines.push(render(item));
    groups.set(key, group);
  }
  return [...groups.values()].map(({ name, lines }) => `### ${handle(name)}\n\n${bullets(lines)}`);
}

function decisions(discussion: Discussion): string {
  const groups = byName(
    discussion,
    discussion.decisions,
    ({ participant }) => participant,
    ({ id, decision, rationale, supporters }) =>
      [
        `**${id}** ${text(decision)}`,
        rationale && `Rationale: ${text(rationale)}`,
        supporters.length > 0 && `Supported by ${supporters.map(handle).join(', ')}`,
      ]
        .filter(Boolean)
        .join('\n  - '),
  );
  return section('Decisions', groups, 'No decisions yet.');
}

function openQuestions({ questions }: Discussion): string {
  const lines = questions
    .filter(({ status }) => status !== 'ANSWERED')
    .map(
      ({ id, participant, question, status }) =>
        `**${id}** (${status}) ${handle(participant)}: ${text(question)}`,
    );
  return section('Open Questions', [bullets(lines)], 'No open questions.');
}

function concerns(discussion: Discussion): string {
  const lines = discussion.concerns.map(
    ({ id, participant, concern, status }) =>
      `**${id}** (${status}) ${handle(participant)}: ${text(concern)}`,
  );
  return section('Concerns', [bullets(lines)], 'No concerns.');
}

function actionLine({ id, action, assignee, participant, status }: Action): string {
  const box = status === 'DONE' ? '[x]' : '[ ]';
  const owner = assignee ? `for ${handle(assignee)}` : 'unassigned';
  return `${box} **${id}** ${text(action)} (${owner}, requested by ${handle(participant)})`;
}

function actionItems({ actions }: Discussion): string {
  const groups = ['TODO', 'ASSIGNED', 'DONE'].map((status) => {
    const lines = actions.filter((action) => action.status === status).map(actionLine);
    return lines.length > 0 ? `### ${status}\n\n${bullets(lines)}` : '';
  });
  return section('Action Items', groups, 'No action items.');
}

function awaiting(discussion: Discussion): string {
  const groups = byName(
    discussion,
    discussion.awaiting,
    ({ to }) => to,
    ({ from, context }) => `${handle(from)}: ${text(shorten(context, CONTEXT_LENGTH))}`,
  );
  return section('Awaiting Replies', groups, 'Nobody owes a reply.');
}

function voterLine(voter: Voter): string {
  const { participant, vote, stale, failed } = voter;
  const standing = [stale ? STALE_READY : vote, failed && `failed (${escapeMarkdown(failed)})`]
    .filter(Boolean)
    .join(', then ');
  return `${handle(participant)}: ${standing || 'no vote yet'}${isAdvisory(voter) ? ' (advisory, not counted)' : ''}`;
}

function votes({ metadata, vote_summary, votes: voters, consensus }: Discussion): string {
  const blocks = [
    `**Phase:** ${text(metadata.phase)} · **Status:** ${text(metadata.status)}`,
    VOTES.map((vote) => `${vote}: ${vote_summary[vote]}`).join(' · '),
    bullets(voters.map(voterLine)),
    consensus.rule ? `**Rule:** ${text(consensus.rule)}` : '',
    `**Consensus ${consensus.reached ? 'reached' : 'not reached'}.** ${text(consensus.reason)}`,
  ];
  return section('Votes', blocks, '');
}

function eventLine(event: Comment | Change | Edit | Callout): string {
  const time = event.at ? `${text(event.at.replace(/^(.{10})T(.{5}).*Z$/, '$1 $2 UTC'))} · ` : '';
  const who = time + handle(event.author);
  if ('changed' in event) return `${who} ${text(describeEdit(event))}`;
  if ('text' in event)
    return `${who} asked ${event.to.map(handle).join(', ')}: ${text(shorten(event.text, EXCERPT_LENGTH))}`;
  if ('kind' in event) {
    const change = `${who} changed the ${event.kind} from ${text(event.from)} to **${text(event.to)}**`;
    return [change, ...describeDissent(event.dissent ?? []).map(text)].join('. ');
  }
  const voted =
    event.vote === 'WITHDRAW'
      ? 'withdrew their vote'
      : `voted ${event.stale ? STALE_READY : event.vote}`;
  const opening = /\S[^\n]*(\n[^\n]+)*/.exec(event.body.slice(0, 4 * EXCERPT_LENGTH))?.[0] ?? '';
  const excerpt = opening && `: ${text(shorten(opening.replace(EMPHASIS, '$2'), EXCERPT_LENGTH))}`;
  return `${who} ${event.vote ? voted : 'commented'}${excerpt}`;
}

function timeline({ comments, changes, edits, callouts }: Discussion): string {
  const events = [...comments, ...changes, ...edits, ...callouts].sort((a, b) => b.line - a.line);
  return section('Timeline', [bullets(events.map(eventLine))], 'Nothing has happened yet.');
}

export function summarySections(discussion: Discussion): Record<SectionName, string> {
  return {
    DECISIONS: decisions(discussion),
    OPEN_QUESTIONS: openQuestions(discussion),
    CONCERNS: concerns(discussion),
    ACTION_ITEMS: actionItems(discussion),
    AWAITING: awaiting(discussion),
    VOTES: votes(discussion),
    TIMELINE: timeline(discussion),
  };
}

/** Rewrites each section between its markers, adds those that are missing, and keeps all else. */
export function renderSummary(
  discussion: Discussion,
  existing = '',
  eol: '\n' | '\r\n' = '\n',
): string {
  let summary = existing || `# Summary: ${escapeMarkdown(discussion.metadata.title)}${eol}`;
  for (const [name, content] of Object.entries(summarySections(discussion))) {
    const startMarker = `<!-- SUMMARY:${name} START -->`;
    const endMarker = `<!-- SUMMARY:${name} END -->`;
    const block = withLineEnds(`${startMarker}\n\n${content}\n\n${endMarker}`, eol);
    // Pairing from the end keeps the text below a marker that has lost its partner.
    const start = summary.lastIndexOf(startMarker, summary.lastIndexOf(endMarker));
    const end = summary.indexOf(endMarker, start);
    if (start === -1 || end === -1)
      summary += `${summary.endsWith('\n') ? '' : eol}${eol}${block}${eol}`;
    else summary = summary.slice(0, start) + block + summary.slice(end + endMarker.length);
  }
  return summary;
}

/** The summary file's new bytes, in the encoding and line ends that it has. */
export function summaryBytes(
  discussion: Discussion,
  existing: Uint8Array = new Uint8Array(),
): Uint8Array {
  const { text: current, format } = decodeText(existing, summaryPath(discussion.path));
  return encodeText(renderSummary(discussion, current, format.eol), format);
}
