import type { ReactNode } from 'react';
import { EditProposal } from '../discussion/edit-proposal.js';
import { EditRoundDocument } from '../round/edit-document.js';
import { EditDocument } from './edit-document.js';

/** `name` is the address of the page whose text is edited, without its first slash. */
export function EditPage({ name }: { name: string }): ReactNode {
  const [section, ...rest] = name.split('/');
  if (section === 'rounds') return <EditRoundDocument id={rest.join('/')} />;
  if (section === 'discussions') return <EditProposal path={rest.join('/')} />;
  return <EditDocument path={rest.join('/')} />;
}
