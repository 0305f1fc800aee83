import { PlenumError } from '../../domain/errors.js';
import type { People } from '../../domain/people.js';
import { actionsOf } from '../../domain/round/actions.js';
import { doneFolder, donePath, parseDone } from '../../domain/round/done-file.js';
import type { RoundAction } from '../../domain/round/schemas.js';
import { readText } from '../../domain/text.js';
import type { StoredRecord } from './round-records.js';
import { pinned, readExisting, type Store } from './store.js';

/** Gives what a file can be read from, or undefined if there is no such file. */
type HolderOf = (path: string) => Pick<Store, 'read'> | undefined;

export interface RecordedActions {
  actions: RoundAction[];
  /** By the id of an action that stays open because its mark cannot be read. */
  problems: Map<string, string>;
}

export async function readActions(
  { path, record }: StoredRecord,
  people: People,
  holderOf: HolderOf,
): Promise<RecordedActions> {
  const actions = actionsOf(record, people);
  const problems = new Map<string, string>();
  for (const action of actions) {
    const mark = donePath(path, action.id);
    const holder = holderOf(mark);
    if (!holder) continue;
    try {
      const text = readText((await readExisting(holder, mark)).bytes, mark);
      action.done = parseDone(text, mark, { uid: record.uid, text: action.text });
    } catch (error) {
      if (!(error instanceof PlenumError) || error.problem.status >= 500) throw error;
      const advice = `${action.id} counts as open. Delete that file to mark it again.`;
      problems.set(action.id, `${error.message} ${advice}`);
    }
  }
  return { actions, problems };
}

/** Finds a record's marks on any of these branches. The first that has one counts. */
export async function listMarks(stores: Store[], record: string): Promise<HolderOf> {
  const listings = await Promise.all(
    stores.map(async (store) => {
      const files = await store.list({ under: doneFolder(record) });
      const paths = new Set(files.map(({ path }) => path));
      return { store: paths.size > 1 ? await pinned(store) : store, paths };
    }),
  );
  return (path) => listings.find(({ paths }) => paths.has(path))?.store;
}
