import { unprocessable } from './errors.js';

/** How a file was saved, so that it can be written back the same way. */
export interface TextFormat {
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  bom: boolean;
  /** The line end for new lines: the one that the file's first line uses. */
  eol: '\n' | '\r\n';
}

export interface DecodedText {
  /** Without the BOM. Line ends are as found, so an edit can keep every other byte. */
  text: string;
  format: TextFormat;
}

export const PLAIN_FORMAT: TextFormat = { encoding: 'utf-8', bom: false, eol: '\n' };

const BOMS: [TextFormat['encoding'], number[]][] = [
  ['utf-8', [0xef, 0xbb, 0xbf]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
];

export function decodeText(bytes: Uint8Array, path: string): DecodedText {
  const marked = BOMS.find(([, bom]) => bom.every((byte, index) => bytes[index] === byte))?.[0];
  const encoding = marked ?? 'utf-8';
  const refuse = (guess: string): Error =>
    unprocessable(
      'unsupported_encoding',
      `${path} is not valid ${encoding.toUpperCase()}; it may be ${guess}. Save it as UTF-8.`,
    );
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refuse('Windows-1252, Latin-1 or another legacy encoding');
  }
  if (text.slice(0, 8).includes('\0'))
    throw refuse('UTF-16 without a BOM, UTF-32 or a binary file');
  const eol = text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  return { text, format: { encoding, bom: marked !== undefined, eol } };
}

/** The inverse of `decodeText`. It leaves line ends alone: see `withLineEnds`. */
export function encodeText(text: string, format: TextFormat = PLAIN_FORMAT): Uint8Array {
  const marked = format.bom ? `\uFEFF${text}` : text;
  if (format.encoding === 'utf-8') return Buffer.from(marked, 'utf8');
  const bytes = Buffer.from(marked, 'utf16le');
  return format.encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export function withLineEnds(text: string, eol: TextFormat['eol']): string {
  return text.replace(/\r\n?|\n/g, eol);
}

/** A file's text with LF line ends, for readers that never write it back. */
export function readText(bytes: Uint8Array, path: string): string {
  return withLineEnds(decodeText(bytes, path).text, '\n');
}
