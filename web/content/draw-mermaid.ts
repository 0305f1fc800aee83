import DOMPurify from 'dompurify';
import mermaid from 'mermaid';

/** A drawing needs no link, nothing from outside and no HTML. */
const ONLY_DRAWING = {
  USE_PROFILES: { svg: true, svgFilters: true },
  ADD_ATTR: ['dominant-baseline'],
  FORBID_TAGS: ['a', 'image', 'feImage'],
};

// Authors colour their nodes for a white page, so a drawing has one in dark mode too. A diagram's
// own theme is left out: it may be for a dark page, or give white names to this version's pale boxes.
mermaid.initialize({
  securityLevel: 'strict',
  theme: 'default',
  secure: ['theme', 'themeVariables', 'themeCSS', 'darkMode'],
  output: { cssVariables: false },
});

/** An SVG file that needs nothing from the page: it has its own colours, size and background. */
export async function drawMermaid(source: string): Promise<string> {
  const { svg } = await mermaid.render('diagram', source);
  const drawing = DOMPurify.sanitize(svg, {
    ...ONLY_DRAWING,
    RETURN_DOM_FRAGMENT: true,
  })?.querySelector('svg');
  if (!drawing) throw new Error('Mermaid drew nothing.');
  const { x, y, width, height } = drawing.viewBox.baseVal;
  const ground = document.createElementNS(drawing.namespaceURI, 'rect');
  for (const [name, value] of Object.entries({ x, y, width, height, fill: '#fff' }))
    ground.setAttribute(name, String(value));
  drawing.prepend(ground);
  drawing.setAttribute('width', String(width));
  drawing.setAttribute('height', String(height));
  return new XMLSerializer().serializeToString(drawing);
}
