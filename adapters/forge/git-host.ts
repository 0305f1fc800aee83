import type { PlenumError } from '../../domain/errors.js';
import type { CodeownersRules } from '../store/store.js';

export interface TreeEntry {
  path: string;
  /** Git's own, such as `100644`. */
  mode: string;
  /** `blob`, `tree`, or `commit` for a submodule. */
  type: string;
  sha: string;
  size?: number;
}

export interface Tree {
  tree: TreeEntry[];
  /** The forge left entries out. */
  truncated?: boolean;
}

export interface NewCommit {
  branch: string;
  /** For a branch that does not exist yet: the branch that it starts from. */
  startsFrom?: string;
  /** The commit that `files` were checked against. */
  parent: string;
  /** The id of the parent's tree. */
  root: string;
  /** Each differs from the parent's, whose blob is `revision`. Empty only for a new branch. */
  files: { path: string; mode: string; revision: string | null; bytes: Uint8Array | null }[];
  /** It mentions nobody and closes no issue. */
  message: string;
}

/** After `moved`, the files are checked again. `refused` says why, and what to do about it. */
export type CommitResult = 'done' | 'moved' | { refused: string };

/**
 * What a git store needs of a forge, which need remember nothing. Undefined always means that the
 * repository has no such thing: one that is out of reach is an error.
 */
export interface GitHost {
  readonly codeowners?: CodeownersRules;
  defaultBranch(): Promise<string>;
  head(branch: string): Promise<string | undefined>;
  /** Why the store's own branch has no head. Undefined if the repository is merely empty. */
  whyNoBranch(branch: string): Promise<PlenumError | undefined>;
  /** The id of a commit's tree. */
  rootOf(commit: string): Promise<string | undefined>;
  tree(sha: string, recursive: boolean): Promise<Tree>;
  blob(sha: string): Promise<Uint8Array | undefined>;
  mergeBase(base: string, head: string): Promise<string | undefined>;
  /** As `Store.modifiedAt`, for a file that exists. */
  modifiedAt(branch: string, path: string): Promise<number | undefined>;
  /** One commit, which never undoes what anyone has committed since `parent`. */
  commit(commit: NewCommit): Promise<CommitResult>;
}
