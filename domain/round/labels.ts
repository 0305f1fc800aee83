import type { IssueChange } from '../forge.js';
import { type DocumentName, documentId, parseRoundId } from './ids.js';
import type { Round } from './schemas.js';

/** An issue has one label of each of these kinds at a time. */
export const REPLACED_LABELS = ['version:', 'review-status:'];

/** The labels that make an issue a document's review issue, whoever made it. */
export function reviewLabels(document: DocumentName): string[] {
  return [`type:${document.type}-review`, documentId(document)];
}

export function issueLabels(round: Pick<Round, 'document' | 'stage' | 'outcome'>): string[] {
  const { document, stage, outcome } = round;
  const status = outcome ?? (stage === 'opening' || stage === 'feedback' ? 'open' : stage);
  return [...reviewLabels(document), `version:${document.version}`, `review-status:${status}`];
}

export function linkLabel(reviewIssue: number): string {
  return `linked-review:${reviewIssue}`;
}

/** The kinds whose review an issue is. Issues from 0.3.0 are known by their id's label alone. */
function reviewedKinds(labels: readonly string[]): string[] {
  return [
    'prd',
    'epic',
    ...labels.flatMap((label) => /^type:(.+)-review$/i.exec(label)?.[1] ?? []),
  ];
}

/** The documents that an issue's labels name. */
export function labelledDocuments({ labels, repository }: IssueChange): DocumentName[] {
  const names = labels.flatMap((label) => parseRoundId(label) ?? []);
  const kinds = reviewedKinds(labels);
  return names.filter(({ type }) => kinds.includes(type)).map((name) => ({ ...name, repository }));
}

/** The starts of the ids that were too long for a label, and that the forge has cut. */
export function cutIds(issue: IssueChange): DocumentName[] {
  const cut = issue.labels
    .filter((label) => label.endsWith('…'))
    .map((label) => label.slice(0, -1));
  const kinds = issue.labels.filter((label) => label.startsWith('type:'));
  return labelledDocuments({ ...issue, labels: [...cut, ...kinds] });
}

/** The review issues that an issue's labels link it to. */
export function linkedReviews(labels: readonly string[]): number[] {
  return labels
    .map((label) => Number(/^linked-review:(\d{1,9})$/i.exec(label)?.[1]))
    .filter(Number.isInteger);
}
