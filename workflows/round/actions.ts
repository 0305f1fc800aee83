import type { DoneMark } from '../../domain/round/done-file.js';
import { triedEightTimes } from './activities.js';

/** The round's own workflow has ended by now, so the write has one to itself. */
export async function markActionDone(record: string, mark: Omit<DoneMark, 'at'>): Promise<void> {
  await triedEightTimes.writeActionDone(record, { ...mark, at: new Date().toISOString() });
}
