import { mermaidSequenceText } from './labels.js';
import { writeSequence, type SequenceDiagram, type SequenceSyntax } from './sequence.js';

/** Mermaid 11 fits a label to its frame by cutting through entities and long words. */
const CUT_WHEN_WRAPPED = /#|\S{15}|[^\s\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{7}/u;

const MERMAID: SequenceSyntax = {
  opening: ['sequenceDiagram'],
  closing: [],
  margin: '    ',
  arrows: { sync: '->>', async: '-)', reply: '-->>' },
  text: mermaidSequenceText,
  fitsFrame: (label) => !CUT_WHEN_WRAPPED.test(label),
  participant: (keyword, id, label) => `${keyword} ${id} as ${label}`,
  message: (from, arrow, to, label) => `${from}${arrow}${to}: ${label}`,
  note: (over, text) => `Note over ${over}: ${text}`,
};

/** The source has no final line end. */
export function sequenceToMermaid(diagram: SequenceDiagram): string {
  return writeSequence(diagram, MERMAID);
}
