import { useSyncExternalStore } from 'react';

type Area = 'localStorage' | 'sessionStorage';

const PREFIX = 'plenum.';
const listeners = new Set<() => void>();
/** Holds what the browser refuses to store, for as long as the page lives. */
const unstored = new Map<string, string>();

export interface Stored {
  key: string;
  get(): string;
  set(value: string): void;
}

export function subscribeToStorage(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener('storage', listener);
  };
}

/** A text that the browser keeps: for good, or for this tab. It is empty until it is set. */
export function stored(area: Area, name: string): Stored {
  const key = PREFIX + name;
  return {
    key,
    get() {
      try {
        return unstored.get(key) ?? window[area].getItem(key) ?? '';
      } catch {
        return '';
      }
    },
    set(value) {
      try {
        if (value === '') window[area].removeItem(key);
        else window[area].setItem(key, value);
        unstored.delete(key);
      } catch {
        unstored.set(key, value);
      }
      for (const listener of listeners) listener();
    },
  };
}

function keysIn(area: Area): string[] {
  try {
    return Object.keys(window[area]).filter((key) => key.startsWith(PREFIX));
  } catch {
    // A browser that refuses storage has kept nothing.
    return [];
  }
}

/** The names of the texts that are kept for good, and start like this. */
export function storedUnder(start: string): string[] {
  return [...new Set([...keysIn('localStorage'), ...unstored.keys()])]
    .map((key) => key.slice(PREFIX.length))
    .filter((name) => name.startsWith(start))
    .sort();
}

/** Leaves no name, token or draft for the next person at this browser. */
export function forgetEverything(): void {
  for (const area of ['localStorage', 'sessionStorage'] as const) {
    for (const key of keysIn(area)) window[area].removeItem(key);
  }
}

export function useStored(slot: Stored): string {
  return useSyncExternalStore(subscribeToStorage, slot.get);
}
