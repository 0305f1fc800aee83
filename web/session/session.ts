import { createContext, useContext } from 'react';
import type { Me } from '../api/queries.js';
import { sameName } from '../words.js';

type Names = [login: string, ...aliases: string[]];

export interface Session extends Omit<Me, 'login'> {
  login: string;
  /** The reader's login, as a round knows them, and then their aliases. */
  names: Names;
  signOut(): void;
}

/** Every name of the person who goes by this one. */
export function namesOf(name: string, { aliases }: Me): Names {
  const people = Object.entries(aliases).map(([login, others]): Names => [login, ...others]);
  return people.find((names) => names.some((known) => sameName(known, name))) ?? [name];
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession works only inside a SessionGate.');
  return session;
}
