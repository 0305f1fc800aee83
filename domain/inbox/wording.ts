import { showDeadline } from '../calendar/deadline.js';
import { KIND_LABELS } from './labels.js';
import type { InboxItem } from './schemas.js';

const MAILED_ITEMS = 50;

export interface DigestSettings {
  timeZone: string;
  /** Where people reach the dashboard. */
  publicUrl?: string;
}

/** Such as "3 things wait on you, 1 overdue". */
export function headline(items: readonly InboxItem[], person: string): string {
  if (items.length === 0) return `Nothing waits on ${person}`;
  const waiting = items.length === 1 ? '1 thing waits' : `${items.length} things wait`;
  const overdue = items.filter((item) => item.overdue).length;
  return `${waiting} on ${person}${overdue > 0 ? `, ${overdue} overdue` : ''}`;
}

/** An item as plain text: a heading, and indented lines below it. */
export function describeItem(item: InboxItem, { timeZone, publicUrl }: DigestSettings): string {
  const { kind, title, id, line, from, deadline, overdue } = item;
  const label = [KIND_LABELS[kind], item.action_id].filter(Boolean).join(' ');
  const facts = [
    line === undefined ? id : `${id}:${line}`,
    from && `from ${from}`,
    deadline && `${overdue ? 'OVERDUE since' : 'due'} ${showDeadline(deadline, timeZone)}`,
  ];
  const link =
    item.issue_url ?? item.pull_request_url ?? (publicUrl && dashboardLink(item, publicUrl));
  const lines = [`${label}: ${title}`, item.detail, facts.filter(Boolean).join(', '), link];
  return lines.filter(Boolean).join('\n  ');
}

export function digestMail(
  items: readonly InboxItem[],
  settings: DigestSettings,
): { subject: string; text: string } {
  const shown = items.slice(0, MAILED_ITEMS).map((item) => describeItem(item, settings));
  const rest = items.length - shown.length;
  const more =
    rest > 0 ? [`And ${rest} more. The dashboard and "plenum inbox" list them all.`] : [];
  return {
    subject: `Daily digest: ${headline(items, 'you')}`,
    text: [...shown, ...more].join('\n\n'),
  };
}

export function noAddressWarning(login: string): string {
  return `${login} gets no daily digest. Set people.${login}.email in plenum.yaml.`;
}

function dashboardLink({ source, id }: InboxItem, publicUrl: string): string {
  if (source === 'round') return `${publicUrl}/rounds/${id}`;
  return `${publicUrl}/discussions/${id.split('/').map(encodeURIComponent).join('/')}`;
}
