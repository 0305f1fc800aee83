import { mermaidSequenceText } from './labels.js';
import { writeSequence, type SequenceDiagram, type SequenceSyntax } from './sequence.js';

const MERMAID: SequenceSyntax = {
  opening: ['sequenceDiagram'],
  closing: [],
  margin: '    ',
  arrows: { sync: '->>', async: '-)', reply: '-->>' },
  text: mermaidSequenceText,
  participant: (keyword, id, label) => `${keyword} ${id} as ${label}`,
  message: (from, arrow, to, label) => `${from}${arrow}${to}: ${label}`,
  note: (over, text) => `Note over ${over}: ${text}`,
};

/** The source has no final line end. */
export function sequenceToMermaid(diagram: SequenceDiagram): string {
  return writeSequence(diagram, MERMAID);
}
