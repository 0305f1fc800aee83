import { DiagramIds } from './ids.js';
import { mermaidQuoted } from './labels.js';

export type Direction = 'TD' | 'TB' | 'BT' | 'LR' | 'RL';

export const NODE_KINDS = [
  'terminal',
  'step',
  'system',
  'external',
  'decision',
  'exception',
  'open',
] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

/** Every label is plain text. Keys are unique within the whole chart. */
export interface Flowchart {
  direction: Direction;
  groups: FlowGroup[];
  /** Mermaid style declarations, such as `fill:#eee`, in place of the default ones. */
  styles?: Partial<Record<NodeKind, string>>;
}

export interface FlowGroup {
  key: string;
  /** Without one, the group has no frame. */
  label?: string | undefined;
  nodes: FlowNode[];
  edges: FlowEdge[];
}

export interface FlowNode {
  key: string;
  kind: NodeKind;
  label: string;
}

export interface FlowEdge {
  from: string;
  to: string;
  label?: string;
  dotted?: boolean;
  /** It is not drawn, and only puts one node below the other. */
  hidden?: boolean;
}

const BRACKETS: Record<NodeKind, [string, string]> = {
  terminal: ['([', '])'],
  step: ['[', ']'],
  system: ['(', ')'],
  external: ['[[', ']]'],
  decision: ['{', '}'],
  exception: ['(', ')'],
  open: ['(', ')'],
};

/** Each sets the text colour too, so that it stays legible in a dark theme. */
const STYLES: Record<NodeKind, string> = {
  terminal: 'fill:#374151,stroke:#374151,color:#ffffff',
  step: 'fill:#dbeafe,stroke:#2563eb,color:#111827',
  system: 'fill:#f3f4f6,stroke:#6b7280,color:#111827',
  external: 'fill:#ede9fe,stroke:#7c3aed,color:#111827',
  decision: 'fill:#fef3c7,stroke:#d97706,color:#111827',
  exception: 'fill:#fee2e2,stroke:#dc2626,color:#111827',
  open: 'fill:#ffffff,stroke:#d97706,stroke-dasharray:4 4,color:#111827',
};

/** As Mermaid counts them against its limit, with the unseen ones between groups. */
export function edgeCount(groups: FlowGroup[]): number {
  return groups.reduce((count, { edges }) => count + edges.length + 1, -1);
}

/** The source has no final line end. */
export function flowchartToMermaid({ direction, groups, styles }: Flowchart): string {
  const ids = new DiagramIds();

  function nodeLine({ key, kind, label }: FlowNode): string {
    const [open, close] = BRACKETS[kind];
    return `${ids.idFor(key)}${open}${mermaidQuoted(label)}${close}:::${kind}`;
  }

  function edgeLine({ from, to, label, dotted, hidden }: FlowEdge): string {
    if (hidden) return `${ids.idFor(from)} ~~~ ${ids.idFor(to)}`;
    const text = label === undefined ? '' : `|${mermaidQuoted(label)}|`;
    return `${ids.idFor(from)} ${dotted ? '-.->' : '-->'}${text} ${ids.idFor(to)}`;
  }

  function groupLines({ key, label, nodes, edges }: FlowGroup): string[] {
    if (label === undefined) return [...nodes.map(nodeLine), ...edges.map(edgeLine)];
    const id = ids.idFor(key);
    const body = [
      `direction ${direction === 'TD' ? 'TB' : direction}`,
      ...nodes.map(nodeLine),
      ...edges.map(edgeLine),
    ];
    return [
      `subgraph ${id}[${mermaidQuoted(label)}]`,
      ...body.map((line) => `    ${line}`),
      'end',
      `style ${id} fill:none,stroke:#9ca3af`,
    ];
  }

  // Mermaid would set the groups side by side, last first, and shrink them to fit the page.
  const stacked =
    direction === 'TD' || direction === 'TB' ? groups.map(({ key }) => ids.idFor(key)) : [];
  const stackLines = stacked.length > 1 ? [stacked.join(' ~~~ ')] : [];
  const used = new Set(groups.flatMap(({ nodes }) => nodes.map(({ kind }) => kind)));
  // A template's style is kept even if unused, so that a mistake in it shows at once.
  const classLines = NODE_KINDS.filter((kind) => used.has(kind) || styles?.[kind]).map(
    (kind) => `classDef ${kind} ${styles?.[kind] ?? STYLES[kind]}`,
  );
  const body = [...groups.flatMap(groupLines), ...stackLines, ...classLines].map(
    (line) => `    ${line}`,
  );
  return [`flowchart ${direction}`, ...body].join('\n');
}
