import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { usePathname, useSearch } from 'wouter/use-browser-location';
import { returnPath } from '../../domain/return-path.js';
import { api } from '../api/client.js';
import { forgetEverything, useStored } from '../storage.js';
import { LoadFailure, Loading } from '../ui/loaded.js';
import { failureIn } from './failures.js';
import { readerNamed, SessionContext } from './session.js';
import { NameSignIn, savedName, SignInPage, Welcome } from './sign-in.js';
import { lastLogin, visitorQuery } from './visitor.js';

// Someone has signed in or out in another tab, and this one must not show the old name.
window.addEventListener('storage', ({ key }) => {
  if (key === lastLogin.key) location.reload();
});

/** Shows its children once it is known who is at the keyboard. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const visitor = useQuery(visitorQuery);
  const name = useStored(savedName);
  const isBackFromProvider = usePathname() === '/sign-in';
  const query = new URLSearchParams(useSearch());

  if (!visitor.data) {
    return (
      <Welcome title="Plenum">
        {visitor.error ? (
          <LoadFailure error={visitor.error} retry={visitor.refetch} />
        ) : (
          <Loading />
        )}
      </Welcome>
    );
  }
  const { signIn, me } = visitor.data;
  const here = location.pathname + location.search + location.hash;
  const next = returnPath(isBackFromProvider ? query.get('next') : here);
  const failure =
    isBackFromProvider && signIn.provider ? failureIn(query, signIn.provider.label) : undefined;
  if (!me || failure) return <SignInPage signIn={signIn} failure={failure} next={next} />;
  if (isBackFromProvider) return <Redirect to={next} replace />;

  const login = me.login ?? name;
  if (!login) return <NameSignIn me={me} />;

  async function signOut(): Promise<void> {
    if (signIn.required) await api.delete('/v1/session', {});
    forgetEverything();
    // A fresh page holds nothing of what the last person saw.
    location.assign('/');
  }

  // Whoever has signed in is a person, whatever their login looks like.
  const person = { ...readerNamed(login, me), agent: false };
  return (
    <SessionContext value={{ ...me, login, person, signIn, signOut }}>{children}</SessionContext>
  );
}
