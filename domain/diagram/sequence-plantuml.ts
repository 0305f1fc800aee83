import { plantUmlText } from './labels.js';
import { writeSequence, type SequenceDiagram, type SequenceSyntax } from './sequence.js';

const PLANTUML: SequenceSyntax = {
  opening: ['@startuml'],
  closing: ['@enduml'],
  margin: '',
  arrows: { sync: '->', async: '->>', reply: '-->' },
  text: plantUmlText,
  fitsFrame: () => true,
  participant: (keyword, id, label) => `${keyword} "${label}" as ${id}`,
  message: (from, arrow, to, label) => `${from} ${arrow} ${to} : ${label}`,
  note: (over, text) => `note over ${over} : ${text}`,
};

/** The source has no final line end. */
export function sequenceToPlantUml(diagram: SequenceDiagram): string {
  return writeSequence(diagram, PLANTUML);
}
