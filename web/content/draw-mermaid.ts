import DOMPurify from 'dompurify';
import mermaid from 'mermaid';

/** A drawing needs no link, nothing from outside and no HTML. */
const ONLY_DRAWING = {
  USE_PROFILES: { svg: true, svgFilters: true },
  ADD_ATTR: ['dominant-baseline'],
  FORBID_TAGS: ['a', 'image', 'feImage'],
};

mermaid.initialize({ securityLevel: 'strict', theme: 'auto' });

export async function drawMermaid(source: string): Promise<string> {
  const { svg } = await mermaid.render('diagram', source);
  return DOMPurify.sanitize(svg, ONLY_DRAWING);
}
