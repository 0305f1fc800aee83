import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { DecisionLink, LoggedDecision } from '../../domain/decision/schemas.js';
import { kindNoun } from '../../domain/document/kind-noun.js';
import { queries } from '../api/queries.js';
import { WorkspaceFile } from '../content/markdown.js';
import { pageOf } from '../links.js';
import { OpenRound } from '../round/open-round.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Icon } from '../ui/icon.js';
import { Notice } from '../ui/notice.js';
import { ExternalLink, LoadedPage, PageHeader } from '../ui/page.js';
import { Day } from '../ui/time.js';
import { Caveats } from './caveats.js';
import { isUndecided, stateLook, STATES } from './looks.js';
import { Objections, roundName, Signed } from './positions.js';

function Buttons({ decision }: { decision: LoggedDecision }): ReactNode {
  const { path, kind, exists, rounds } = decision;
  if (kind === 'discussion') {
    return (
      <Link className="button" href={pageOf.discussion(path)}>
        Read the discussion
      </Link>
    );
  }
  const open = rounds.find(({ outcome }) => !outcome);
  return (
    <>
      {exists && (
        <Link className="button" href={pageOf.file(path)}>
          Read the document
        </Link>
      )}
      {open && (
        <Link className="button primary" href={pageOf.round(open.id)}>
          Go to the open round
        </Link>
      )}
      {exists && !open && isUndecided(decision) && (
        <>
          <Link className="button" href={pageOf.edit(pageOf.file(path))}>
            <Icon name="pen" /> Edit
          </Link>
          <OpenRound look="button primary" document={{ path, document_type: kind }} />
        </>
      )}
    </>
  );
}

function Links({ title, links }: { title: string; links: DecisionLink[] }): ReactNode {
  if (links.length === 0) return null;
  return (
    <Card title={title}>
      <ul className="stack tight">
        {links.map((link) => (
          <li key={link.path ?? link.title} dir="auto">
            {link.path ? (
              <Link href={pageOf.decision(link.path)}>{link.title}</Link>
            ) : (
              <>
                {link.title} <span className="muted">(not found in the log)</span>
              </>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Rounds({ rounds }: Pick<LoggedDecision, 'rounds'>): ReactNode {
  if (rounds.length === 0) return null;
  return (
    <Card title="Rounds" count={rounds.length}>
      <ul className="stack tight">
        {rounds.toReversed().map(({ id, outcome, opened_at, closed_at, record, pull_request }) => (
          <li key={id} className="spread">
            <div>
              <Link href={pageOf.round(id)}>{roundName(id)}</Link>
              <div className="facts-line">
                <span>
                  {closed_at ? 'Closed' : 'Opened'} <Day at={closed_at ?? opened_at} />
                </span>
                {record && <Link href={pageOf.file(record)}>Record</Link>}
                {pull_request && <ExternalLink href={pull_request.url}>On the forge</ExternalLink>}
              </div>
            </div>
            <Badge {...stateLook(outcome ?? 'open')} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function DecisionView({ decision }: { decision: LoggedDecision }): ReactNode {
  const { path, title, kind, state, decided_at, summary, exists, warnings, indexing } = decision;
  // Nothing has been decided or said of it, so its text is all that there is to show.
  const isDraft =
    exists && kind !== 'discussion' && isUndecided(decision) && decision.rounds.length === 0;
  return (
    <>
      <PageHeader
        title={title}
        parent={{ href: '/decisions', label: 'Decisions' }}
        name={path}
        actions={<Buttons decision={decision} />}
      >
        <Badge {...STATES[state]} />
        <span>{kindNoun(kind)}</span>
        {decided_at && <Day at={decided_at} />}
      </PageHeader>
      <Caveats warnings={warnings} indexing={indexing} />
      {!exists && (
        <Notice tone="warn">
          There is no document at this path. What follows is from its records.
        </Notice>
      )}
      <div className="with-aside">
        <div className="stack main-column">
          {summary && !isDraft && (
            <Card title="Summary">
              <p dir="auto">{summary}</p>
            </Card>
          )}
          {isDraft ? (
            <Card title={path} className="sheet">
              <WorkspaceFile path={path} />
            </Card>
          ) : (
            <Objections decision={decision} />
          )}
        </div>
        <div className="stack aside">
          <Links title="Superseded by" links={decision.superseded_by} />
          <Links title="Supersedes" links={decision.supersedes} />
          <Signed decision={decision} />
          <Rounds rounds={decision.rounds} />
        </div>
      </div>
    </>
  );
}

export function DecisionPage({ path }: { path: string }): ReactNode {
  return (
    <LoadedPage noun="decision" query={useQuery(queries.decision(path))}>
      {(decision) => <DecisionView decision={decision} />}
    </LoadedPage>
  );
}
