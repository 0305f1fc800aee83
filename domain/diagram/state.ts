import { DiagramIds } from './ids.js';
import { mermaidQuoted, mermaidText } from './labels.js';

/** Every string is plain text. A state is known by its name. */
export interface StateDiagram {
  states: string[];
  transitions: { from: string; to: string; trigger: string | null }[];
}

/** The source has no final line end. */
export function stateDiagramToMermaid({ states, transitions }: StateDiagram): string {
  const ids = new DiagramIds();
  const body = [
    ...states.map((state) => `state ${mermaidQuoted(state)} as ${ids.idFor(state)}`),
    ...transitions.map(({ from, to, trigger }) => {
      const arrow = `${ids.idFor(from)} --> ${ids.idFor(to)}`;
      return trigger === null ? arrow : `${arrow}: ${mermaidText(trigger)}`;
    }),
  ];
  return ['stateDiagram-v2', ...body.map((line) => `    ${line}`)].join('\n');
}
