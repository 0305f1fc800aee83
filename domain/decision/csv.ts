import { stringify } from 'csv-stringify/sync';
import { type DecisionRow, decisionRowSchema } from './schemas.js';

/** A cell that a spreadsheet would run as a formula gets a `'` before it. */
export function decisionsCsv(rows: DecisionRow[]): string {
  return stringify(rows, {
    header: true,
    columns: Object.keys(decisionRowSchema.shape),
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
