import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { problemOf } from '../../client/client.js';
import { savedToken } from '../api/client.js';
import { meQuery } from '../api/queries.js';
import { forgetEverything, useStored } from '../storage.js';
import { LoadFailure, Loading } from '../ui/loaded.js';
import { readerNamed, SessionContext } from './session.js';
import { NameSignIn, savedName, TokenSignIn, Welcome } from './sign-in.js';

function signOut(): void {
  forgetEverything();
  // A fresh page holds nothing of what the last person saw.
  location.assign('/');
}

// Someone else has signed in or out in another tab, and this one must not act in the old name.
window.addEventListener('storage', ({ key }) => {
  if (key === savedToken.key) location.reload();
});

/** Shows its children once it is known who is at the keyboard. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const me = useQuery(meQuery);
  const name = useStored(savedName);

  if (problemOf(me.error)?.status === 401) return <TokenSignIn />;
  if (!me.data) {
    return (
      <Welcome title="Plenum">
        {me.error ? <LoadFailure error={me.error} retry={me.refetch} /> : <Loading />}
      </Welcome>
    );
  }
  const login = me.data.login ?? name;
  if (!login) return <NameSignIn me={me.data} />;
  // Whoever has signed in is a person, whatever their login looks like.
  const person = { ...readerNamed(login, me.data), agent: false };
  return <SessionContext value={{ ...me.data, login, person, signOut }}>{children}</SessionContext>;
}
