import { createContext, useContext } from 'react';
import type { Answer } from '../../client/routes.js';
import { type Person, personNamed } from '../../domain/people.js';
import type { Me } from '../api/queries.js';

export type SignIn = Answer<'get', '/v1/session'>;

export interface Session extends Omit<Me, 'login'> {
  login: string;
  /** The reader, under the login that a round knows them by. */
  person: Person;
  signIn: SignIn;
  signOut(): Promise<void>;
}

export function readerNamed(name: string, me: Me): Person {
  const people = Object.entries(me.aliases).map(
    ([login, aliases]) => [login, { aliases }] as const,
  );
  return personNamed(name, Object.fromEntries(people), me.agents);
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession works only inside a SessionGate.');
  return session;
}
