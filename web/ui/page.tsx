import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { problemOf } from '../../client/client.js';
import { Icon } from './icon.js';
import { LoadFailure, Loading, StaleNotice } from './loaded.js';
import { Unsent, type Resume } from './unsent.js';

interface PageHeaderProps {
  title: string;
  /** The list that this page belongs to. */
  parent?: { href: string; label: string };
  /** Follows the parent in the breadcrumb. */
  name?: string;
  actions?: ReactNode;
  resume?: Resume;
  children?: ReactNode;
}

export function PageHeader(props: PageHeaderProps): ReactNode {
  const { title, parent, name, actions, resume, children } = props;
  useEffect(() => {
    document.title = `${title} · Plenum`;
  }, [title]);
  return (
    <>
      <header className="page-header">
        <div>
          {parent && (
            <nav className="breadcrumb" aria-label="Breadcrumb">
              <Link href={parent.href}>{parent.label}</Link>
              <span>{name}</span>
            </nav>
          )}
          <h1 dir="auto">{title}</h1>
          {children && <div className="page-meta">{children}</div>}
        </div>
        {actions && <div className="buttons">{actions}</div>}
      </header>
      <Unsent resume={resume} />
    </>
  );
}

interface LoadedPageProps<Data> {
  noun: string;
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** A page about one thing, which may be loading or missing. */
export function LoadedPage<Data>({ noun, query, children }: LoadedPageProps<Data>): ReactNode {
  const { data, error, refetch } = query;
  if (data !== undefined) {
    return (
      <>
        <StaleNotice error={error} />
        {children(data)}
      </>
    );
  }
  if (!error) return <Loading />;
  const missing = problemOf(error)?.status === 404;
  return (
    <>
      <PageHeader title={missing ? `There is no such ${noun}` : `This ${noun} cannot be shown`} />
      <LoadFailure error={error} retry={refetch} />
    </>
  );
}

export function ExternalLink({ href, children }: { href: string; children: string }): ReactNode {
  if (!/^https?:/i.test(href)) return null;
  return (
    <a className="external" href={href} target="_blank" rel="noreferrer">
      {children}
      <Icon name="external" />
    </a>
  );
}
