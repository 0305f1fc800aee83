import type { Check, PullRequest } from '../../../domain/pull-request.js';
import { checkAfter, CHECKS, FORGED, pending, strictest } from '../../../domain/round/check.js';
import type { CheckRequest } from '../../../domain/round/effects.js';
import { pullName } from '../../../domain/round/ids.js';
import type { RoundContext } from '../context.js';
import {
  changesOf,
  commitsOf,
  digestAt,
  digestOf,
  revisionsOf,
  unlessCommitGone,
} from './changes.js';
import { otherBase } from './content.js';
import { standingRecordOf } from './following.js';

/**
 * Works the check out afresh from the forge and from the rounds, so that it does not matter what
 * asked for it, how often, or how late. Only one runs for a commit at a time.
 */
export async function writeCheck(
  context: RoundContext,
  { commit, otherwise, refusal }: CheckRequest,
): Promise<void> {
  const { pulls } = context.requireForge();
  const tip = await commitsOf(context).tip();
  const checks: Check[] = [];
  for (const pull of await pulls.endingOn(commit))
    checks.push(await checkFor(context, pull, tip, refusal));
  const check = strictest(checks) ?? (otherwise && CHECKS[otherwise]);
  if (check) await pulls.setCheck(commit, check);
}

async function checkFor(
  context: RoundContext,
  pull: PullRequest,
  { branch, commit: tip }: { branch: string; commit: string },
  refusal?: string,
): Promise<Check> {
  // Whatever its base is now, it may be turned to the store's branch with this status on it.
  const changes = await changesOf(context, tip, pull.head).catch(unlessCommitGone);
  if (!changes) return pending(`Plenum cannot compare it with ${branch}.`);
  if (changes.writesRecord) {
    if (!pull.isOwn) return FORGED;
    const isVouched = await context.followUps.isAwaited(digestOf(changes.files));
    return isVouched ? CHECKS.followUp : CHECKS.alteredFollowUp;
  }

  const round = await context.rounds.find(pullName(pull.number));
  // One that changes nothing any more may have been merged this very moment.
  const mayBeMerged = round?.pull !== undefined && changes.files.length === 0;
  if (changes.documents.length === 0 && !mayBeMerged) return CHECKS.noProposal;
  if (pull.base !== branch) return pending(otherBase(pull, branch));
  if (round?.pull) {
    const { head, check, paths, onBranch } = round.pull;
    const revisions = await revisionsOf(commitsOf(context).at(tip), paths);
    const isCurrent =
      head === pull.head &&
      (mayBeMerged || digestAt(revisions, paths) === onBranch) &&
      (check?.state !== 'success' || changes.documents.every(({ path }) => paths.includes(path)));
    const url = context.publicUrl
      ? `${context.publicUrl}/rounds/${round.row?.permanent_id}`
      : pull.url;
    return { ...((isCurrent && check) || CHECKS.reading), url };
  }
  if (pull.isDraft) return CHECKS.draft;
  const record = await standingRecordOf(context, pull, tip);
  const unopened = refusal ? pending(`No round can open. ${refusal}`) : CHECKS.reading;
  return { ...(record ? checkAfter(record.outcome) : unopened), url: pull.url };
}
