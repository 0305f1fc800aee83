import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { AccountPage } from '../account/account-page.js';
import { FilePage } from '../content/file-page.js';
import { DecisionPage } from '../decision/decision-page.js';
import { DecisionsPage } from '../decision/decisions-page.js';
import { DiagramsPage } from '../diagram/diagrams-page.js';
import { DiscussionPage } from '../discussion/discussion-page.js';
import { DiscussionsPage } from '../discussion/discussions-page.js';
import { EditPage } from '../editor/edit-page.js';
import { NewDocumentPage } from '../editor/new-document.js';
import { HomePage } from '../home/home-page.js';
import { decoded } from '../links.js';
import { RoundPage } from '../round/round-page.js';
import { RoundsPage } from '../round/rounds-page.js';
import { RunPage } from '../run/run-page.js';
import { PageHeader } from '../ui/page.js';

/** The first part of the address picks the page. All the rest is one name, which may hold slashes. */
export function CurrentPage({ pathname }: { pathname: string }): ReactNode {
  const [, section, ...rest] = pathname.split('/');
  const name = decoded(rest.join('/'));
  if (name === undefined) return <NoSuchPage />;
  if (section === '' && !name) return <HomePage />;
  if (section === 'discussions') return name ? <DiscussionPage path={name} /> : <DiscussionsPage />;
  if (section === 'rounds') return name ? <RoundPage id={name} /> : <RoundsPage />;
  if (section === 'decisions') return name ? <DecisionPage path={name} /> : <DecisionsPage />;
  if (section === 'account' && !name) return <AccountPage />;
  if (section === 'diagrams' && !name) return <DiagramsPage />;
  if (section === 'new' && !name) return <NewDocumentPage />;
  if (section === 'edit' && name) return <EditPage name={name} />;
  if (section === 'runs' && name) return <RunPage id={name} />;
  if (section === 'files' && name) return <FilePage path={name} />;
  return <NoSuchPage />;
}

function NoSuchPage(): ReactNode {
  return (
    <PageHeader title="There is no such page">
      <Link href="/">Go to Home</Link>
    </PageHeader>
  );
}
