import { proxyActivities, sleep, startChild } from '@temporalio/workflow';
import type { DocumentActivities } from '../../activities/document/activities.js';
import type { DocumentEdit, DraftRequest } from '../../domain/draft/schemas.js';
import type { CreatedDocument } from '../contracts/document.js';
import { failureOf, isRunningAlready, reasonOf } from '../contracts/failures.js';
import { workflowIdFor } from '../contracts/ids.js';
import { tries } from '../round/activities.js';
import { holdDocument } from '../round/opening.js';

const activities = proxyActivities<DocumentActivities>(tries(8));

const LONGEST_PAUSE_MS = 5000;

/** The plan is a step of its own, so that a repeated write takes no second number. */
export async function createDocument(
  request: DraftRequest,
  text?: string,
): Promise<CreatedDocument> {
  await holdNumbering(request.kind);
  const draft = await activities.planDocument(request, text);
  const revision = await activities.writeDraft(draft, request.author);
  const { path, title, discussion } = draft;
  const at = new Date().toISOString();
  const failure =
    discussion &&
    (await failureOf(() => activities.linkDiscussion({ discussion, path, title, at })));
  if (failure) draft.warnings.push(`${discussion} got no link to it: ${reasonOf(failure)}`);
  return { ...draft, revision };
}

export function editDocument(edit: DocumentEdit): Promise<void> {
  return activities.saveDocument(edit);
}

/** Two titles make two files, so the store cannot keep a number unique. The hold ends with this workflow. */
async function holdNumbering(kind: string): Promise<void> {
  const options = {
    workflowId: workflowIdFor('numbering', kind),
    parentClosePolicy: 'TERMINATE',
  } as const;
  for (let pause = 200; await isRunningAlready(startChild(holdDocument, options)); pause *= 1.5)
    await sleep(Math.min(pause, LONGEST_PAUSE_MS));
}
