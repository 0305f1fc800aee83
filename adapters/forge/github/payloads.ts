import { z } from 'zod';
import type { Issue, IssueChange, IssueComment } from '../../../domain/forge.js';
import type { Person } from '../../../domain/people.js';
import { ownText } from '../marker.js';
import { instant } from '../stamps.js';

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

export const maybeAccount = z
  .object({ login: z.string(), id: z.number().optional(), type: z.string().optional() })
  .nullish();

/** A deleted account is null. */
export const accountSchema = maybeAccount.transform((account) => account ?? { login: 'ghost' });

export type Account = z.infer<typeof accountSchema>;

export const labelNames = z
  .array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))
  .default([]);

export const issuePayload = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: text,
  user: accountSchema,
  state: z.enum(['open', 'closed']),
  state_reason: z.string().nullish(),
  closed_by: z.object({ login: z.string() }).nullish(),
  labels: labelNames,
  assignees: z.array(accountSchema).nullish(),
  created_at: instant,
  pull_request: z.unknown().optional(),
});

export const commentPayload = z.object({
  id: z.number(),
  node_id: z.string().optional(),
  user: accountSchema,
  body: text,
  created_at: instant,
  updated_at: instant,
});

export type IssuePayload = z.infer<typeof issuePayload>;
export type CommentPayload = z.infer<typeof commentPayload>;
export type IsPlenum = (author: Account) => boolean;

export function personOf({ login, id, type }: Account): Person {
  const isAgent = type === 'Bot' || login.endsWith('[bot]');
  return { login, id, ...(isAgent && { agent: true }) };
}

export function issueOf(payload: IssuePayload, isPlenum: IsPlenum): Issue {
  const abandoned = ['not_planned', 'duplicate'].includes(payload.state_reason ?? '');
  const closedState = abandoned ? 'abandoned' : 'completed';
  return {
    number: payload.number,
    url: payload.html_url,
    title: payload.title,
    ...ownText(payload, isPlenum),
    author: personOf(payload.user),
    state: payload.state === 'open' ? 'open' : closedState,
    closedBy: payload.closed_by?.login,
    labels: payload.labels,
    assignees: payload.assignees?.map(({ login }) => login) ?? [],
    createdAt: payload.created_at,
  };
}

export function changeOf({
  number,
  labels,
  pull_request,
}: Pick<IssuePayload, 'number' | 'labels' | 'pull_request'>): IssueChange {
  return { number, labels, ...(Boolean(pull_request) && { isPull: true }) };
}

/** The two times cannot tell whether it was edited, so the caller says. */
export function commentOf(
  payload: CommentPayload,
  isPlenum: IsPlenum,
  edited = false,
): IssueComment {
  return {
    id: payload.id,
    author: personOf(payload.user),
    ...ownText(payload, isPlenum),
    createdAt: payload.created_at,
    updatedAt: edited ? payload.updated_at : payload.created_at,
  };
}
