import type { Checkout, Store } from '../../adapters/store/store.js';
import { conflict } from '../../domain/errors.js';

/** The branch that a round is on now, or why the files in the store are not that round's. */
type Followed = { branch?: string; problem?: string };

/** Undefined outside git, and for a detached HEAD. */
export async function checkedOut(store: Store): Promise<string | undefined> {
  return (await store.checkout?.())?.branch;
}

export async function followBranch(store: Store, own: string | undefined): Promise<Followed> {
  return own === undefined ? {} : branchIn(await store.checkout?.(), own);
}

/** So that nothing is written into another branch's file. */
export async function assertOwnBranch(store: Store, own: string | undefined): Promise<void> {
  const { problem } = await followBranch(store, own);
  if (problem) throw conflict('other_branch', problem);
}

/** A round with no branch never gets one. One whose branch was renamed or deleted follows. */
export async function branchIn(
  checkout: Checkout | undefined,
  own: string | undefined,
): Promise<Followed> {
  if (!checkout || own === undefined || checkout.branch === own) return { branch: own };
  if (!(await checkout.hasBranch(own))) return { branch: checkout.branch ?? own };
  const found =
    checkout.branch === undefined
      ? `the workspace has a detached HEAD, as during a rebase. Finish that, or check out ${own} again.`
      : `the workspace has ${checkout.branch} checked out. Check out ${own} again, or delete it if it has been merged.`;
  return { problem: `This round is about the branch ${own}, but ${found}` };
}
