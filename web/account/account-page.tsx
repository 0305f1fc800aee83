import { queryOptions, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Answer } from '../../client/routes.js';
import { api } from '../api/client.js';
import { queryClient } from '../api/queries.js';
import { useSession } from '../session/session.js';
import { Card } from '../ui/card.js';
import { Input } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { Loaded } from '../ui/loaded.js';
import { Empty } from '../ui/notice.js';
import { PageHeader } from '../ui/page.js';
import { Day, RelativeTime } from '../ui/time.js';
import { NewToken } from './new-token.js';

type Token = Answer<'get', '/v1/tokens'>['items'][number];

const tokensQuery = queryOptions({ queryKey: ['tokens'], queryFn: () => api.getAll('/v1/tokens') });

function TokenRow({ token }: { token: Token }): ReactNode {
  const { id, name, created_at, last_used_at, made_with } = token;
  const isInUse = useSession().signIn.token === id;

  async function revoke(): Promise<void> {
    await api.delete('/v1/tokens/{id}', { id });
    void queryClient.invalidateQueries(tokensQuery);
  }

  return (
    <li className="row token">
      <div className="row-text">
        <strong dir="auto">{name ?? 'Issued by whoever runs Plenum'}</strong>
        <p className="facts-line">
          <span>{id}</span>
          {created_at && (
            <>
              <span>
                Made <Day at={created_at} />
              </span>
              <span>
                {last_used_at ? (
                  <>
                    Used <RelativeTime at={last_used_at} />
                  </>
                ) : (
                  'Never used'
                )}
              </span>
            </>
          )}
          {made_with && <span>Ends with {made_with}</span>}
          {!token.works && <span>Does not work at present</span>}
          {isInUse && <span>You signed in with it</span>}
          {token.source === 'config' && <span>Only they can revoke it</span>}
        </p>
      </div>
      {token.source === 'own' && (
        <FormDialog
          label="Revoke"
          title={`Revoke ${name}`}
          look="button small"
          danger
          done="The token is revoked"
          onSubmit={revoke}
        >
          <p>
            Whatever uses this token stops working at once.
            {isInUse && ' You signed in with it, so this also signs you out.'}
          </p>
        </FormDialog>
      )}
    </li>
  );
}

function Tokens(): ReactNode {
  const { may_make_tokens, provider, tokens_until } = useSession().signIn;
  const tokens = useQuery(tokensQuery);
  const [made, setMade] = useState<Answer<'post', '/v1/tokens'>>();
  const isRevoked = !tokens.isFetching && tokens.data?.every(({ id }) => id !== made?.id);

  async function make(values: FormValues): Promise<void> {
    const answer = await api.post('/v1/tokens', { body: { name: values.text('name') ?? '' } });
    await queryClient.invalidateQueries(tokensQuery);
    setMade(answer);
  }

  const maker = (
    <FormDialog label="New token" submit="Make token" icon="plus" onSubmit={make}>
      <Input
        label="Name"
        name="name"
        maxLength={100}
        required
        hint="Where you will use it, such as Laptop, so that you know which one to revoke."
      />
    </FormDialog>
  );

  return (
    <>
      {made && !isRevoked && (
        <NewToken name={made.name ?? ''} token={made.token} onDone={() => setMade(undefined)} />
      )}
      <Card title="Tokens" count={tokens.data?.length} action={may_make_tokens && maker}>
        <Loaded query={tokens}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon="document" title="You have no tokens">
                You need one only for the command line, or for an assistant that uses MCP.
              </Empty>
            ) : (
              <>
                <ul>
                  {rows.map((token) => (
                    <TokenRow key={token.id} token={token} />
                  ))}
                </ul>
                <p className="hint">
                  A token lets the command line or an assistant act as you.
                  {provider && tokens_until && (
                    <>
                      {' '}
                      Those that you make here pause on <Day at={tokens_until} />. Each sign-in with{' '}
                      {provider.label} moves that date.
                    </>
                  )}
                  {!may_make_tokens &&
                    ' You signed in with one that you made yourself, and that cannot make another.'}
                </p>
              </>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

export function AccountPage(): ReactNode {
  const { login, signIn } = useSession();
  const means = signIn.token ? 'a token' : signIn.provider?.label;
  return (
    <div className="stack account-page">
      <PageHeader title="Account">
        <span>
          {signIn.required ? 'Signed in as' : 'You are acting as'} <bdi>{login}</bdi>
          {means && ` with ${means}`}
        </span>
      </PageHeader>
      {signIn.required ? (
        <Tokens />
      ) : (
        <Card title="Tokens">
          <Empty icon="document" title="You need no token">
            This Plenum takes names on trust. For the command line and MCP, put your name in{' '}
            <code>PLENUM_AUTHOR</code>.
          </Empty>
        </Card>
      )}
    </div>
  );
}
