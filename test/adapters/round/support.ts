import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import type { RoundContext } from '../../../activities/round/context.js';
import { checkedOut } from '../../../activities/round/branch.js';
import { readContent, type RoundHead } from '../../../activities/round/document.js';
import { pollDocuments } from '../../../activities/round/poll.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import type { Store } from '../../../adapters/store/store.js';
import type { CurrentContent, RoundSettings } from '../../../domain/round/state.js';
import { type Files, tempFolder } from '../../support/folder.js';

export const PATH = 'docs/prd/kites.md';
export const KITES = '# Kites\n\n**Status:** Draft\n\n## Price\n\nA kite costs 20 euros.\n';

export function workspace(files: Files = { [PATH]: KITES }) {
  const [folder, data] = [tempFolder(files), tempFolder()];
  onTestFinished(() => [folder, data].forEach((each) => each.remove()));
  const git = (...args: string[]) =>
    execaSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.com', ...args], {
      cwd: folder.root,
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
      extendEnv: false,
    });
  return {
    ...folder,
    git,
    commit: () => [git('add', '.'), git('commit', '-m', 'Edit')],
    store: (below = '') => createFolderStore({ workspace: folder.path(below), dataDir: data.root }),
  };
}

/** Keeps of each look what a round keeps. */
export async function roundOn(store: Store, path = PATH, settings: Partial<RoundSettings> = {}) {
  const head: RoundHead = {
    uid: 'uid',
    document: { type: 'prd', key: 'kites', path },
    settings: { hashVersion: 2, timeZone: 'UTC', ...settings } as RoundSettings,
    branch: await checkedOut(store),
  };
  const context = { store } as RoundContext;
  const contents: CurrentContent[] = [];
  let revision: string | null = null;

  async function look() {
    const question = { kind: 'document' as const, compareWith: contents, branch: head.branch };
    const answer = await readContent(context, head, question);
    revision = 'content' in answer ? answer.content.revision : null;
    if ('content' in answer) {
      if (answer.content.hash !== contents.at(-1)?.hash) contents.push(answer.content);
      head.branch = answer.content.branch;
    }
    return answer as Partial<Extract<typeof answer, { content: unknown }> & { problem: string }>;
  }

  async function isNudged() {
    let nudged = false;
    const list = async () => [{ row: { document: head.document }, revision, branch: head.branch }];
    const rounds = { list, nudge: async () => (nudged = true) };
    await pollDocuments({ store, rounds } as unknown as RoundContext);
    return nudged;
  }

  await look();
  return { head, context, look, isNudged, hash: contents[0]!.hash };
}
