import { setTimeout as sleep } from 'node:timers/promises';
import { diffsTo } from '../../../domain/document/diffs.js';
import type { HashedSection } from '../../../domain/document/fingerprint.js';
import { hasCode } from '../../../domain/errors.js';
import type { PullRequest } from '../../../domain/pull-request.js';
import { FORGED } from '../../../domain/round/check.js';
import type { AnswerTo, Question } from '../../../domain/round/events.js';
import { filesOf } from '../../../domain/round/pull-state.js';
import type { Content, CurrentContent } from '../../../domain/round/state.js';
import { counted, listed } from '../../../domain/words.js';
import type { RoundContext } from '../context.js';
import { headingsChanged, headingsOf, type RoundHead } from '../document.js';
import { commitsOf, digestAt, revisionsOf } from './changes.js';
import {
  documentAt,
  MAX_DOCUMENTS,
  type Proposed,
  type ProposedDocument,
  type Reader,
  readProposed,
  type Span,
} from './documents.js';
import { policiesFor } from './policies.js';

/** A forge moves the branch a moment before it calls the pull request merged. */
const MERGE_LAG_SECONDS = 5;
const SPAN_MARK = '...';

/** A pull request beside the store's branch. */
export interface PullLook {
  pull: PullRequest;
  branch: string;
  tip: string;
  span: Span;
  checkedAt: string;
}

export async function lookAtPull(
  context: RoundContext,
  number: number,
): Promise<PullLook | undefined> {
  const checkedAt = new Date().toISOString();
  // The branch first: one that is read later may hold a merge that the pull request does not show.
  const { branch, commit: tip } = await commitsOf(context).tip();
  const pull = await context.requireForge().pulls.get(number);
  if (!pull) return undefined;
  const merge = pull.base === branch ? pull.merge : undefined;
  const span = { base: merge?.from ?? tip, head: pull.head, merged: merge?.commit };
  return { pull, branch, tip, span, checkedAt };
}

export async function readPullContent(
  context: RoundContext,
  round: RoundHead,
  question: Extract<Question, { kind: 'document' }>,
  waited = 0,
): Promise<AnswerTo['document']> {
  const { document, settings } = round;
  const look = await lookAtPull(context, Number(document.key));
  if (!look) return { problem: 'its pull request was deleted', isFinal: true };
  const { pull, branch, span } = look;
  if (pull.state === 'merged' && pull.base !== branch)
    return { problem: `It was merged into ${pull.base}, and not into ${branch}.`, isFinal: true };

  const proposed = await readProposed(context, settings, span).catch(unlessCommitGone);
  if (!proposed) return { problem: `The commit ${pull.head} cannot be compared with ${branch}.` };
  const isEmpty = proposed.changes.files.length === 0;
  if (isEmpty && pull.state === 'open' && waited < MERGE_LAG_SECONDS) {
    await sleep(1000);
    return readPullContent(context, round, question, waited + 1);
  }
  if (proposed.documents.length === 0)
    return { problem: `It changes no proposal on ${branch} any more.`, isFinal: true };

  const { content, problem } = await pullContentOf(context, look, proposed);
  const paths = proposed.documents.map(({ entry }) => entry.path);
  // It ended under the policies that the round knew.
  const isSettled = pull.state !== 'open' && paths.join() === question.known?.paths.join();
  const policies = isSettled
    ? undefined
    : await policiesFor(context, settings, look, proposed, question.known?.named);
  const isSame = content.hash === question.compareWith.at(-1)?.hash;
  const compared = isSame
    ? { changed: {} }
    : await compare(context, settings, question.compareWith, span, proposed);
  return { content, ...compared, policies, problem: problem ?? policies?.problem };
}

/** `problem` says why it cannot be approved as it is. */
export async function pullContentOf(
  context: RoundContext,
  look: PullLook,
  proposed: Proposed,
): Promise<{ content: CurrentContent; problem?: string }> {
  const { pull, tip, span, checkedAt } = look;
  const documents = proposed.documents.map(({ entry }) => entry);
  const [first, ...others] = proposed.documents;
  const onBranch = await revisionsOf(commitsOf(context).at(tip), filesOf(documents));
  const more = others.length > 0 ? ` (and ${counted(others.length, 'more document')})` : '';
  const content: CurrentContent = {
    hash: proposed.hash,
    revision: [span.base, span.head].join(SPAN_MARK),
    title: `${first?.entry.title}${more}`,
    version: first?.info?.version ?? '1',
    versionAssumed: first?.info?.stated.includes('version') && !more ? undefined : true,
    summary: first?.info?.summary ?? '',
    headings: headingsOf(proposed.documents.map(({ files }) => files?.text ?? '')),
    pull: {
      ...{ state: pull.state, head: pull.head, base: pull.base, documents },
      onBranch: digestAt(onBranch, filesOf(documents)),
      isForged: proposed.changes.writesRecord || undefined,
      mergeCommit: pull.merge?.commit,
      mergedBy: pull.merge && pull.ended?.by?.login,
    },
    since: checkedAt,
    checkedAt,
  };
  const problem = problemIn(look, proposed) ?? (await overtaken(context, look, proposed, onBranch));
  return { content, problem };
}

export function unlessCommitGone(error: unknown): undefined {
  if (!hasCode(error, 'commit_gone')) throw error;
}

function problemIn({ pull, branch }: PullLook, proposed: Proposed): string | undefined {
  const { changes, documents } = proposed;
  if (changes.writesRecord) return FORGED.description;
  if (pull.base !== branch) return otherBase(pull, branch);
  if (changes.documents.length > MAX_DOCUMENTS)
    return `It changes ${changes.documents.length} documents, and one round takes ${MAX_DOCUMENTS}. Split it.`;
  return documents.find(({ fault }) => fault)?.fault;
}

export function otherBase({ base }: PullRequest, branch: string): string {
  return `It changes a proposal, and those are decided in pull requests into ${branch}, not ${base}.`;
}

/** A merge would blend the branch's edits with the pull request's, into a text that nobody has read. */
async function overtaken(
  context: RoundContext,
  { pull, branch, span }: PullLook,
  { changes, documents }: Proposed,
  onBranch: Map<string, string>,
): Promise<string | undefined> {
  if (pull.state !== 'open') return undefined;
  const paths = filesOf(documents.map(({ entry }) => entry));
  const atHead = await revisionsOf(commitsOf(context).at(span.head), paths);
  const edited = paths.filter((path) => {
    const own = changes.files.find((file) => file.path === path);
    const now = onBranch.get(path);
    return now !== atHead.get(path) && (now ?? null) !== own?.before;
  });
  if (edited.length === 0) return undefined;
  return `${listed(edited)} changed on ${branch} meanwhile. Bring the pull request up to date with it.`;
}

async function compare(
  context: RoundContext,
  reader: Reader,
  earlier: Content[],
  span: Span,
  now: Proposed,
): Promise<{ changed: Record<string, string[]>; diffs: Record<string, string> }> {
  const changed: Record<string, string[]> = {};
  const diffs: Record<string, string> = {};
  for (const { hash, revision } of earlier) {
    const [base = '', head = ''] = revision.split(SPAN_MARK);
    const then = await readProposed(context, reader, { base, head }).catch(unlessCommitGone);
    if (!then) continue;
    const all = new Map([...then.documents, ...now.documents].map((one) => [one.entry.path, one]));
    const sectionsAt = (proposed: Proposed, commit: string): Promise<HashedSection[]> =>
      // One document is compared with the other whatever its name, since it may have been renamed.
      [then, now].every(({ documents }) => documents.length === 1)
        ? Promise.resolve(proposed.documents[0]?.sections ?? [])
        : sectionsOfAll(context, reader, [...all.values()], commit);
    const before = await sectionsAt(then, head);
    const after = await sectionsAt(now, span.merged ?? span.head);
    changed[hash] = headingsChanged(before, after);
    const diff = diffsTo(after, earlier.length)(before);
    if (diff) diffs[hash] = diff;
  }
  return { changed, diffs };
}

async function sectionsOfAll(
  context: RoundContext,
  reader: Reader,
  documents: ProposedDocument[],
  commit: string,
): Promise<HashedSection[]> {
  const all: HashedSection[] = [];
  for (const { kind, entry } of documents) {
    const { sections } = await documentAt(context, reader, { path: entry.path, kind }, commit);
    all.push(...sections.map((one) => ({ ...one, heading: `${entry.path}: ${one.heading}` })));
  }
  return all;
}
