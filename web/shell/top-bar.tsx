import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePathname } from 'wouter/use-browser-location';
import logo from '../logo.svg';
import { useSession } from '../session/session.js';
import { ActionButton } from '../ui/action-button.js';
import { useDraftCount } from '../ui/drafts.js';
import { FormDialog } from '../ui/form-dialog.js';
import { ExternalLink } from '../ui/page.js';
import { Person } from '../ui/person.js';
import { counted } from '../words.js';

const SECTIONS = [
  { href: '/', label: 'Home' },
  { href: '/discussions', label: 'Discussions' },
  { href: '/rounds', label: 'Rounds' },
  { href: '/decisions', label: 'Decisions' },
  { href: '/diagrams', label: 'Diagrams' },
];

function SignOut(): ReactNode {
  const { signOut } = useSession();
  const drafts = useDraftCount();
  if (drafts === 0) return <ActionButton label="Sign out" look="link" onClick={signOut} />;
  return (
    <FormDialog label="Sign out" look="link" danger onSubmit={signOut}>
      <p>
        This browser holds {counted(drafts, 'text')} that you have not sent or saved. Signing out
        discards {drafts === 1 ? 'it' : 'them'}.
      </p>
    </FormDialog>
  );
}

export function TopBar(): ReactNode {
  const { login, temporal_url, version } = useSession();
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <header className="top-bar">
      <div className="top-bar-content">
        <Link href="/" className="brand" title={`Plenum ${version}`}>
          <img src={logo} alt="" width={26} height={26} /> Plenum
        </Link>
        <nav aria-label="Main">
          {SECTIONS.map(({ href, label }) => (
            <Link key={href} href={href} aria-current={href === section ? 'page' : undefined}>
              {label}
            </Link>
          ))}
        </nav>
        <div className="account">
          <ExternalLink href={temporal_url}>Temporal</ExternalLink>
          <Link
            href="/account"
            className="account-link"
            aria-label={`Account of ${login}`}
            aria-current={section === '/account' ? 'page' : undefined}
          >
            <Person name={login} />
          </Link>
          <SignOut />
        </div>
      </div>
    </header>
  );
}
