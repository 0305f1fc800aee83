import { isDecided } from '../decision/decision.js';
import { PRODUCT, type Setting } from '../document/convention.js';
import { fieldsOf } from '../document/fields.js';
import { outlineOf } from '../document/outline.js';
import { readDocument } from '../document/read.js';
import { wordOpening } from '../document/status.js';
import { unprocessable } from '../errors.js';

/** Only a round may make a document say that it is decided. */
export function assertUndecidedText(text: string, setting: Setting): void {
  const { convention = PRODUCT } = setting;
  const { state, stated, superseded_by } = readDocument(text, setting);
  const open = convention.statuses.open?.[0] ?? 'Proposed';
  const refusal = (why: string): Error =>
    unprocessable(
      'status_decided',
      `${why} Nothing was saved: only a round can decide a document.`,
    );
  if (superseded_by.length > 0)
    throw refusal('The text says that it is superseded. Take that out.');
  if (isDecided(state) && !stated.includes('status')) {
    throw refusal(
      `Without a Status, a document of this kind counts as ${state}. Put "Status: ${open}" below its title.`,
    );
  }
  // People also read a second Status, and the later lines of a Status section.
  const claim = fieldsOf(outlineOf(text), setting)
    .all.filter(({ name }) => name === 'status')
    .flatMap(({ source }) => source.replace(/<!--[^]*?(?:-->|$)/g, '').split('\n'))
    .map((line) => wordOpening(line, convention)?.state ?? 'unknown')
    .find(isDecided);
  if (claim ?? isDecided(state))
    throw refusal(`Its Status says that it is ${claim ?? state}. Set it to "${open}".`);
}
