import { useQuery } from '@tanstack/react-query';
import { useCallback, useState, type ReactNode } from 'react';
import { Loading } from '../ui/loaded.js';
import { Notice } from '../ui/notice.js';
import { fileName } from '../words.js';

/** A shadow root keeps a diagram's styles and ids away from the page and from other diagrams. */
function showIn(host: HTMLElement, svg: string): void {
  const root = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
  root.innerHTML = svg;
  const drawing = root.querySelector('svg');
  if (!drawing) return;
  // The frame around it is the image, and has the name.
  drawing.setAttribute('aria-hidden', 'true');
  Object.assign(drawing.style, { display: 'block', width: '100%', height: 'auto' });
  host.style.setProperty('--natural-width', `${drawing.viewBox.baseVal.width}px`);
}

export function Diagram({
  source,
  name = 'diagram',
}: {
  source: string;
  name?: string;
}): ReactNode {
  const [isShrunk, setShrunk] = useState(false);
  const [isWide, setWide] = useState(false);
  const [showsSource, setShowsSource] = useState(false);
  const { data: svg, error } = useQuery({
    queryKey: ['drawing', source],
    queryFn: async () => (await import('./draw-mermaid.js')).drawMermaid(source),
    staleTime: Infinity,
    retry: false,
  });

  const show = useCallback(
    (host: HTMLElement | null) => {
      const frame = host?.parentElement;
      if (!host || !frame || !svg) return;
      showIn(host, svg);
      const sizes = new ResizeObserver(() => setWide(frame.scrollWidth > frame.clientWidth));
      for (const element of [frame, host]) sizes.observe(element);
      return () => sizes.disconnect();
    },
    [svg],
  );

  if (error) {
    return (
      <div className="stack">
        <Notice tone="warn">This diagram cannot be drawn: {error.message}</Notice>
        <pre tabIndex={0}>{source}</pre>
      </div>
    );
  }
  if (!svg) return <Loading />;
  return (
    <figure className="diagram">
      <div className="diagram-tools">
        {(isWide || isShrunk) && (
          <button type="button" className="link" onClick={() => setShrunk(!isShrunk)}>
            {isShrunk ? 'Readable size' : 'Fit to width'}
          </button>
        )}
        <button
          type="button"
          className="link"
          aria-expanded={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        >
          Source
        </button>
        <a
          href={`data:image/svg+xml,${encodeURIComponent(svg)}`}
          download={`${fileName(name).replace(/\.mmd$/i, '')}.svg`}
        >
          Download
        </a>
      </div>
      {showsSource && <pre tabIndex={0}>{source}</pre>}
      <div className="diagram-frame" role="img" aria-label={`Diagram: ${name}`} tabIndex={0}>
        <div className={isShrunk ? undefined : 'readable'} ref={show} />
      </div>
    </figure>
  );
}
