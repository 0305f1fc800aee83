// The dashboard bundles this file, so it imports only types.
import type { Edit } from './discussion.js';

const list = new Intl.ListFormat('en-GB');

/** What an edit did, to follow its author's name. */
export function describeEdit({ changed, added, removed }: Omit<Edit, 'line'>): string {
  const isNamed = added.length + removed.length > 0;
  const parts = changed.filter((part) => part !== 'participants' || !isNamed);
  const clauses = [
    parts.length > 0 && `edited ${list.format(parts.map((part) => `the ${part}`))}`,
    added.length > 0 && `added ${list.format(added)} to the participants`,
    removed.length > 0 && `removed ${list.format(removed)} from the participants`,
  ].filter(Boolean);
  return clauses.join(clauses.length > 2 ? '; ' : ', and ');
}
