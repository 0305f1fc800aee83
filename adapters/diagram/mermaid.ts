import type { Mermaid } from 'mermaid';
import { messageOf } from '../../domain/errors.js';

/** Mermaid 11 refuses more than this, sometimes only when it draws. Many viewers still run it. */
export const MERMAID_LIMITS = { characters: 50_000, edges: 500 } as const;

let loading: Promise<Mermaid> | undefined;

function loadMermaid(): Promise<Mermaid> {
  loading ??= import('mermaid').then(({ createMermaid }) => {
    const mermaid = createMermaid();
    mermaid.initialize({ securityLevel: 'strict', maxEdges: MERMAID_LIMITS.edges });
    return mermaid;
  });
  return loading;
}

/** Why Mermaid would refuse this source, or undefined if its parser accepts it. */
export async function findMermaidProblem(source: string): Promise<string | undefined> {
  if (source.length > MERMAID_LIMITS.characters) {
    return `The diagram has ${source.length} characters, and Mermaid draws at most ${MERMAID_LIMITS.characters}.`;
  }
  const mermaid = await loadMermaid();
  try {
    await mermaid.parse(source);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Needs no browser, and gives the same bytes for the same source. */
export async function renderMermaidSvg(source: string): Promise<string> {
  const mermaid = await loadMermaid();
  const { svg } = await mermaid.render('diagram', source);
  return svg;
}
