import type { ReactNode } from 'react';
import { problemOf } from '../../client/client.js';
import { apiWith, savedToken } from '../api/client.js';
import { type Me, meQuery, queryClient } from '../api/queries.js';
import logo from '../logo.svg';
import { stored } from '../storage.js';
import { Input } from '../ui/fields.js';
import { Form, type FormValues } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { readerNamed } from './session.js';

const TOKEN = /^[\x21-\x7e]+$/;
const NOT_A_TOKEN = 'Plenum does not know this token. Check that you copied all of it.';

export const savedName = stored('localStorage', 'name');

export function Welcome({ title, children }: { title: string; children: ReactNode }): ReactNode {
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
  const api = apiWith(() => token);
  const me = await api.get('/v1/me').catch((error: unknown) => {
    throw problemOf(error)?.status === 401 ? new Error(NOT_A_TOKEN) : error;
  });
  savedToken.set(token);
  queryClient.setQueryData(meQuery.queryKey, me);
}

export function TokenSignIn(): ReactNode {
  return (
    <Welcome title="Sign in to Plenum">
      {savedToken.get() && <Notice tone="warn">Your token no longer works. Use a new one.</Notice>}
      <Form submit="Sign in" onSubmit={signInWithToken}>
        <Input
          label="Token"
          name="token"
          type="password"
          autoComplete="current-password"
          required
          autoFocus
          hint={
            <>
              Whoever runs Plenum makes yours with <code>plenum token create</code>. This browser
              keeps it until you sign out.
            </>
          }
        />
      </Form>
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
      <p className="muted">Take your team's proposals from draft to a recorded decision.</p>
      <Form submit="Continue" onSubmit={signIn}>
        <Input
          label="Your name"
          name="name"
          autoComplete="username"
          autoCapitalize="none"
          maxLength={100}
          required
          autoFocus
          hint="As others mention you, such as ann. This Plenum has no tokens, so it takes your word for it."
        />
      </Form>
    </Welcome>
  );
}
