import { type ReactNode, useEffect } from 'react';
import { problemOf } from '../../client/client.js';
import { api, signInWith } from '../api/client.js';
import { type Me, queryClient } from '../api/queries.js';
import logo from '../logo.svg';
import { stored } from '../storage.js';
import { Input } from '../ui/fields.js';
import { Form, type FormValues } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import type { Failure } from './failures.js';
import { readerNamed, type SignIn } from './session.js';
import { lastLogin, visitorQuery } from './visitor.js';

const TOKEN = /^[\x21-\x7e]+$/;
const NOT_A_TOKEN = 'Plenum does not know this token. Check that you copied all of it.';
const NO_COOKIE =
  'The token is right, but this browser did not keep the cookie. Allow cookies for this site.';
const TAGLINE = "Take your team's proposals from draft to a recorded decision.";

export const savedName = stored('localStorage', 'name');

export function Welcome({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useEffect(() => {
    document.title = title.includes('Plenum') ? title : `${title} · Plenum`;
  }, [title]);
  return (
    <main className="welcome">
      <div className="card stack">
        <img src={logo} alt="" width={44} height={44} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

async function signInWithToken(values: FormValues): Promise<void> {
  const token = values.text('token') ?? '';
  if (!TOKEN.test(token)) throw new Error(NOT_A_TOKEN);
  await signInWith(token).catch((error: unknown) => {
    const problem = problemOf(error);
    throw problem?.status === 401 && !problem.holder ? new Error(NOT_A_TOKEN) : error;
  });
  if (!(await api.get('/v1/session')).login) throw new Error(NO_COOKIE);
  await queryClient.invalidateQueries(visitorQuery);
}

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }): ReactNode {
  return (
    <Form submit="Sign in" onSubmit={signInWithToken}>
      <Input
        label="Token"
        name="token"
        type="password"
        autoComplete="current-password"
        required
        autoFocus={isOnlyWay}
        hint={
          <>
            Whoever runs Plenum makes yours with <code>plenum token create</code>.
          </>
        }
      />
    </Form>
  );
}

interface SignInPageProps {
  signIn: SignIn;
  /** Why the last attempt failed. */
  failure?: Failure;
  /** The page to come back to. */
  next: string;
}

export function SignInPage({
  signIn: { provider, login },
  failure,
  next,
}: SignInPageProps): ReactNode {
  return (
    <Welcome title={failure?.title ?? 'Sign in to Plenum'}>
      {failure ? (
        <Notice tone={failure.tone}>
          <p>{failure.text}</p>
        </Notice>
      ) : lastLogin.get() ? (
        <Notice tone="warn">Your sign-in has ended. Sign in again to go on where you were.</Notice>
      ) : (
        <p className="muted">{TAGLINE}</p>
      )}
      {provider && (
        <div className="buttons">
          {login && (
            <a className="button primary" href={next}>
              Continue as {login}
            </a>
          )}
          <a
            className={login ? 'button' : 'button primary'}
            href={`${provider.url}?${new URLSearchParams({ next })}`}
          >
            Sign in with {provider.label}
          </a>
        </div>
      )}
      {!provider && <TokenForm isOnlyWay />}
      {provider && !login && (
        <details>
          <summary>Use a token instead</summary>
          <TokenForm isOnlyWay={false} />
        </details>
      )}
    </Welcome>
  );
}

export function NameSignIn({ me }: { me: Me }): ReactNode {
  async function signIn(values: FormValues): Promise<void> {
    const name = values.text('name')?.replace(/^@/, '');
    if (!name) throw new Error('Give your name.');
    if (readerNamed(name, me).agent) {
      throw new Error(`${name} is an agent's name. Use your own.`);
    }
    savedName.set(name);
  }

  return (
    <Welcome title="Welcome to Plenum">
      <p className="muted">{TAGLINE}</p>
      <Form submit="Continue" onSubmit={signIn}>
        <Input
          label="Your name"
          name="name"
          autoComplete="username"
          autoCapitalize="none"
          maxLength={100}
          required
          autoFocus
          hint="As others mention you, such as ann. Nobody signs in to this Plenum, so it takes your word for it."
        />
      </Form>
    </Welcome>
  );
}
