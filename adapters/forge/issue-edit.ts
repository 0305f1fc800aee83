import type { Issue } from '../../domain/forge.js';
import type { IssueUpdate, Written } from './forge.js';
import { fitBody, fitTitle } from './limits.js';
import { withMarker } from './marker.js';

/** Only what differs, so that an update made twice is one edit. Its `labels` are all of them. */
export function editFor(
  current: Issue,
  update: IssueUpdate & { labels: string[] },
): Omit<IssueUpdate, 'replacePrefixes'> {
  const title = fitTitle(update.title ?? current.title);
  const body = fitBody(update.body ?? current.body);
  const state = update.state ?? current.state;
  const isReplaced = (label: string): boolean =>
    !includesLabel(update.labels, label) &&
    (update.replacePrefixes ?? []).some((prefix) => label.toLowerCase().startsWith(prefix));
  const kept = current.labels.filter((label) => !isReplaced(label));
  const added = update.labels.filter((label) => !includesLabel(kept, label));
  const isRelabelled = added.length > 0 || kept.length < current.labels.length;
  const isRewritten = update.body !== undefined && body.trim() !== current.body.trim();
  return {
    ...(update.title !== undefined && title !== current.title && { title }),
    ...(isRewritten && { body: current.ownKey ? withMarker(current.ownKey, body) : body }),
    ...(isRelabelled && { labels: [...kept, ...added] }),
    ...(state !== current.state && { state }),
  };
}

export function includesLabel(labels: string[], label: string): boolean {
  return labels.some((other) => other.toLowerCase() === label.toLowerCase());
}

export function written(forge: string, issue: Issue, labels: string[]): Written {
  const dropped = labels.filter((label) => !includesLabel(issue.labels, label));
  const warning = `${forge} dropped the labels ${dropped.join(', ')}. Give Plenum write access to the repository.`;
  return { issue, warnings: dropped.length > 0 ? [warning] : [] };
}
