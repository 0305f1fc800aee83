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

/** The documents that an issue's labels name. */
export function labelledDocuments({ labels, repository }: IssueChange): DocumentName[] {
  const names = labels.flatMap((label) => parseRoundId(label) ?? []);
  return names.map((name) => ({ ...name, repository }));
}

/** The review issues that an issue's labels link it to. */
export function linkedReviews(labels: readonly string[]): number[] {
  return labels
    .map((label) => Number(/^linked-review:(\d{1,9})$/i.exec(label)?.[1]))
    .filter(Number.isInteger);
}
