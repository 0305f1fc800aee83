import { showDeadline } from '../../domain/calendar/deadline.js';
import type { Item, Proposal, Round, RoundRow, Stakeholder } from '../../domain/round/schemas.js';
import { standingOf } from '../../domain/round/templates/text.js';
import { table } from './table.js';

const BRIEF_TEXT_LENGTH = 70;

export function renderRows(rows: RoundRow[]): string {
  if (rows.length === 0) return 'No rounds. Open one with `plenum round open <key>`.';
  return table([
    ['ROUND', 'STAGE', 'DEADLINE', 'RESPONDED', 'OPEN ITEMS', 'TITLE'],
    ...rows.map((row) => [
      row.id,
      stageOf(row),
      row.stage === 'closed' ? '-' : showDeadline(row.deadline, row.time_zone),
      respondedOf(row),
      String(row.open_items),
      row.document.title,
    ]),
  ]);
}

/** After an act: where the round stands, with one line for each person and open item. */
export function renderBriefly(round: Round): string {
  const open = round.items.filter(({ status }) => status === 'open');
  return paragraphs([
    overview(round),
    relatedDecisions(round),
    section('Stakeholders', table(round.stakeholders.map(stakeholderRow))),
    section('Open items', table(open.map(itemRow))),
    section('Warnings', round.warnings.join('\n')),
  ]);
}

export function renderRound(round: Round): string {
  const conflicts = round.digest?.conflicts.map(
    ({ section: heading, items, authors }) =>
      `${heading}: ${items.join(', ')} (${authors.join(', ')})`,
  );
  return paragraphs([
    overview(round),
    relatedDecisions(round),
    section('Stakeholders', table(round.stakeholders.map(stakeholderRow))),
    section('Items', round.items.map(describeItem).join('\n')),
    section('Conflicts', conflicts?.join('\n') ?? ''),
    section('Proposals', round.proposals.map(describeProposal).join('\n')),
    section('Warnings', round.warnings.join('\n')),
  ]);
}

function overview(round: Round): string {
  const { document, issue, verdict, record, next_reminder, time_zone } = round;
  const hasDeadline = round.stage !== 'closed' && round.stage !== 'synthesis';
  const facts = [
    ['Stage', stageOf(round)],
    ['Document', document.path],
    ['Owner', round.owner],
    ['Deadline', hasDeadline && showDeadline(round.deadline, time_zone)],
    ['Next reminder', next_reminder && showDeadline(next_reminder, time_zone)],
    ['Responded', respondedOf(round)],
    ['Verdict', verdict && `${verdict.state}: ${verdict.reason}`],
    ['Issue', issue?.url],
    ['Record', record],
  ];
  const known = facts.filter((fact): fact is string[] => Boolean(fact[1]));
  return section(`${round.id}: ${document.title} v${document.version}`, table(known));
}

function relatedDecisions({ related = [] }: Round): string {
  const rows = related.map((one) => [one.path, standingOf(one), one.title]);
  return section('Related decisions', table(rows));
}

function stageOf({ stage, outcome }: Round | RoundRow): string {
  return outcome ? `${stage} (${outcome})` : stage;
}

function respondedOf({ stakeholders }: Round | RoundRow): string {
  return `${stakeholders.filter(({ responded }) => responded).length} of ${stakeholders.length}`;
}

function stakeholderRow(stakeholder: Stakeholder): string[] {
  const { login, responded, decision, note, stale, changed_sections = [] } = stakeholder;
  const standing = decision ?? (responded ? 'responded' : 'no response yet');
  return [login, standing, stale ? `stale, changed: ${changed_sections.join(', ')}` : (note ?? '')];
}

function itemRow({ id, type, author, text }: Item): string[] {
  const characters = [...text];
  const ellipsis = characters.length > BRIEF_TEXT_LENGTH ? '…' : '';
  return [id, type, author, characters.slice(0, BRIEF_TEXT_LENGTH).join('') + ellipsis];
}

function describeItem(item: Item): string {
  const marks = [item.status, item.priority, item.agent && 'advisory', item.late && 'late'];
  const where = item.section ? ` on "${item.section}"` : '';
  const lead = `${item.id} ${item.type} by ${item.author}${where} (${marks.filter(Boolean).join(', ')})`;
  return section(lead, item.reason ? `${item.text}\nReason: ${item.reason}` : item.text) || lead;
}

function describeProposal(proposal: Proposal): string {
  const { number, status, items, rationale, new_text } = proposal;
  const lead = `${number}. "${proposal.section}" (${status}), for ${items.join(', ')}`;
  return section(lead, `${rationale}\n${section('New wording:', new_text)}`);
}

/** Empty if there is nothing under the title. */
function section(title: string, body: string): string {
  return body === '' ? '' : `${title}\n${body.replace(/^(?=.)/gm, '  ')}`;
}

function paragraphs(parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}
