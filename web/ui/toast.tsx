import { useSyncExternalStore, type ReactNode } from 'react';
import { Icon } from './icon.js';

const SHOWN_MS = 4_000;

let message = '';
let timer: ReturnType<typeof setTimeout> | undefined;
let redraw: (() => void) | undefined;

function show(text: string): void {
  message = text;
  redraw?.();
}

function subscribe(listener: () => void): () => void {
  redraw = listener;
  return () => (redraw = undefined);
}

/** Confirms an act, to the eye and to a screen reader. */
export function announce(text: string): void {
  clearTimeout(timer);
  show(text);
  timer = setTimeout(() => show(''), SHOWN_MS);
}

export function Toast(): ReactNode {
  const text = useSyncExternalStore(subscribe, () => message);
  return (
    <div className="toast" role="status">
      {text && (
        <p>
          <Icon name="check" /> {text}
        </p>
      )}
    </div>
  );
}
