import { useContext, useSyncExternalStore } from 'react';
import { usePathname } from 'wouter/use-browser-location';
import { decoded } from '../links.js';
import { SessionContext } from '../session/session.js';
import { stored, storedUnder, subscribeToStorage } from '../storage.js';

/** What someone has typed and not sent. */
export interface Draft<Data = unknown> {
  /** Names it in the list of what is unsent. A draft without one is not listed. */
  title?: string;
  /** Its words, for that list. */
  text?: string;
  /** The page on which the work goes on, if it has one of its own. */
  href?: string;
  data: Data;
}

export interface DraftSlot<Data = unknown> {
  key: string;
  read(): Draft<Data> | undefined;
  write(draft: Draft<Data> | undefined): void;
}

const LISTS = ['/discussions', '/rounds', '/decisions'];

/** A page's drafts. A document's rounds share theirs, and so do Home and the lists, which share forms. */
function placeOf(address: string): string {
  const page = decoded(address) ?? address;
  return LISTS.includes(page) ? '/' : page.replace(/^(\/rounds\/[^:]+:.+):\d+$/, '$1');
}

function slotNamed<Data>(name: string): DraftSlot<Data> {
  const slot = stored('localStorage', name);
  return {
    key: name,
    read: () => JSON.parse(slot.get() || 'null') ?? undefined,
    write: (draft) => slot.set(draft ? JSON.stringify(draft) : ''),
  };
}

/** Undefined before anyone has signed in. The next person at this browser has another. */
function usePrefix(page?: string): string | undefined {
  const login = useContext(SessionContext)?.login;
  const pathname = usePathname();
  return login && `draft\n${login}\n${placeOf(page ?? pathname)}\n`;
}

/** Where the reader's draft of this name is kept, for this page or for `page`. */
export function useDraftSlot<Data>(name: string, page?: string): DraftSlot<Data> | undefined {
  const prefix = usePrefix(page);
  return prefix === undefined ? undefined : slotNamed(prefix + name);
}

const onScreen = new Set<string>();
const listeners = new Set<() => void>();

/** Says that a draft's own form shows it, until the function that this gives is called. */
export function showDraft(key: string): () => void {
  const tell = (): void => listeners.forEach((listener) => listener());
  onScreen.add(key);
  tell();
  return () => {
    onScreen.delete(key);
    tell();
  };
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  const unsubscribe = subscribeToStorage(listener);
  return () => {
    listeners.delete(listener);
    unsubscribe();
  };
}

/** How many drafts of the reader's, on any page, hold words. */
export function useDraftCount(): number {
  const login = useContext(SessionContext)?.login;
  return useSyncExternalStore(
    subscribeToStorage,
    () => storedUnder(`draft\n${login}\n`).filter((name) => slotNamed(name).read()?.title).length,
  );
}

/** The reader's drafts for this page that no form is showing. */
export function useHiddenDrafts(): DraftSlot[] {
  const prefix = usePrefix();
  const names = useSyncExternalStore(subscribe, () =>
    JSON.stringify(prefix ? storedUnder(prefix).filter((name) => !onScreen.has(name)) : []),
  );
  return (JSON.parse(names) as string[]).map(slotNamed);
}
