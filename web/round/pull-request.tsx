import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { kindNoun } from '../../domain/document/kind-noun.js';
import type { PullDocument, Round } from '../../domain/round/schemas.js';
import { pageOf } from '../links.js';
import { Badge, type Look } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { ExternalLink } from '../ui/page.js';
import { Callout } from './callout.js';
import { CHANGES } from './looks.js';
import { useRound } from './use-round.js';

const CHECKS: Record<NonNullable<Round['check']>['state'], Look> = {
  pending: { label: 'The check is pending', tone: 'neutral' },
  failure: { label: 'The check fails', tone: 'bad' },
  success: { label: 'The check passes', tone: 'good' },
};

export function Check(): ReactNode {
  const { check } = useRound().round;
  if (!check) return null;
  const { label, tone } = CHECKS[check.state];
  return (
    <Callout title={label} tone={tone}>
      {check.description}
    </Callout>
  );
}

function DocumentRow({ document }: { document: PullDocument }): ReactNode {
  const { path, details, title, type, change, state } = document;
  // The log learns of a new document from the merge or the record.
  const isLogged = useRound().round.stage === 'closed' || change !== 'added';
  return (
    <li className="row">
      <div className="row-text">
        <strong dir="auto">{title || path}</strong>
        <p className="facts-line">
          <span>{kindNoun(type)}</span>
          <span>{details ? `${path} and ${details}` : path}</span>
          {state && <span>Marked as {state}</span>}
          {isLogged && <Link href={pageOf.decision(path)}>In the decision log</Link>}
        </p>
      </div>
      <div className="row-end">
        <Badge {...CHANGES[change]} />
      </div>
    </li>
  );
}

/** Their text is on the forge: the store has none of it before the merge, and may have moved on since. */
export function PullDocuments({ pull }: { pull: NonNullable<Round['pull_request']> }): ReactNode {
  const read = <ExternalLink href={`${pull.url}/files`}>Read the changes</ExternalLink>;
  return (
    <Card title="In this pull request" action={read}>
      <LongList items={pull.documents} first={20}>
        {(document) => <DocumentRow key={document.path} document={document} />}
      </LongList>
    </Card>
  );
}
