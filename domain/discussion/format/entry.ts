import type { ChangeRecord, CommentRecord } from './records.js';

export interface CommentEntry {
  kind: 'comment';
  author: string;
  /** Markdown, with LF line ends. */
  body: string;
  line: number;
  bodyLine: number;
  /** Absent if the comment was written by hand. */
  record?: CommentRecord;
}

export interface ChangeEntry {
  kind: 'change';
  line: number;
  record: ChangeRecord;
}

export type Entry = CommentEntry | ChangeEntry;

/** Consecutive lines of a file. `line` is the number of the first, from 1. */
export interface Passage {
  lines: string[];
  line: number;
}

export interface Warning {
  line: number;
  message: string;
  /** A vote may be lost or misread here, so nothing is decided while this stands. */
  holds?: boolean;
}
