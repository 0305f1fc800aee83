import { createContext, useContext } from 'react';
import type { Me } from '../api/queries.js';

export interface Session extends Omit<Me, 'login'> {
  login: string;
  signOut(): void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession works only inside a SessionGate.');
  return session;
}
