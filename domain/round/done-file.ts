import { z } from 'zod';
import { unprocessable } from '../errors.js';
import { sha256 } from '../hash.js';
import { escapeMarkdown, quoteMarkdown } from '../markdown.js';
import { shorten } from '../words.js';
import { parseFrontMatter, withFrontMatter } from './record.js';
import { RECORD_FORMAT } from './record-schema.js';
import { type Done, doneSchema } from './schemas.js';

const QUOTED_LENGTH = 1000;
const DONE_FILE = /\/done\.A\d+\.md$/;
const fileSchema = doneSchema.extend({ uid: z.string(), text_hash: z.string() });

/** Says that one action of one round is done. */
export interface DoneMark extends Done {
  /** The round's permanent id, and the uid in its record. */
  round: string;
  uid: string;
  action: string;
  text: string;
}

/** The folder beside a record. Each action has its own file there, so none is ever changed. */
export function doneFolder(record: string): string {
  return record.replace(/\.md$/, '');
}

export function donePath(record: string, action: string): string {
  return `${doneFolder(record)}/done.${action}.md`;
}

/** The record that a file is about, if the file has the name of a mark. */
export function recordOfDone(path: string): string | undefined {
  return DONE_FILE.test(path) ? path.replace(DONE_FILE, '.md') : undefined;
}

export function renderDone({ round, uid, action, text, by, at, note }: DoneMark): string {
  const body = [
    `# Action ${action} of \`${round}\` is done`,
    quoteMarkdown(shorten(text, QUOTED_LENGTH)),
    `Marked by ${escapeMarkdown(by)} at ${at}.`,
    ...(note ? [quoteMarkdown(note)] : []),
  ];
  const data = { format: RECORD_FORMAT, round, uid, action, text_hash: sha256(text), by, at, note };
  return withFrontMatter(data, body.join('\n\n'));
}

/** A mark counts only for the action that it was made for, whatever now has that number. */
export function parseDone(
  file: string,
  path: string,
  action: Pick<DoneMark, 'uid' | 'text'>,
): Done {
  const { uid, text_hash, ...done } = parseFrontMatter(
    fileSchema,
    file,
    path,
    'the mark of a done action',
  );
  // A deleted record leaves its number, and so its folder, to the next round.
  if (uid !== action.uid)
    throw unprocessable('invalid_record', `${path} belongs to another round with the same number.`);
  // Editing a note in the record can move the numbers of the actions after it.
  if (text_hash !== sha256(action.text))
    throw unprocessable('invalid_record', `${path} was made for an action with another text.`);
  return done;
}
