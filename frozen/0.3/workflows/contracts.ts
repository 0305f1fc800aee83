import { defineSignal, defineUpdate } from '@temporalio/workflow';
import type { Act } from '../domain/acts.js';
import type { RoundComment } from '../domain/comments.js';
import type { RequestName } from '../domain/repeats.js';
import type { RoundRow } from '../domain/view.js';

export interface ActRequest extends RequestName {
  act: Act;
  author: string;
}

export interface RoundMemo {
  row?: RoundRow;
  revision?: string | null;
  heldBy?: string;
}

export const actUpdate = defineUpdate<void, [ActRequest]>('act');
export const readDocumentUpdate = defineUpdate<void>('readDocument');
export const nudgeSignal = defineSignal<[{ comment?: RoundComment; document?: boolean }]>('nudge');
export const openedSignal = defineSignal('opened');
