import { z } from 'zod';
import type { Issue, IssueComment } from '../../../domain/forge.js';
import type { Person } from '../../../domain/people.js';
import { ownText } from '../marker.js';
import { instant } from '../stamps.js';

/** The account under which Gitea Actions writes. */
const ACTIONS_ID = -2;

export const accountSchema = z.object({ login: z.string(), id: z.number() });
export type Account = z.infer<typeof accountSchema>;
export type IsPlenum = (author: Account) => boolean;

/** Gitea's own stand-in for an account that was deleted. */
export const authorSchema = accountSchema
  .nullish()
  .transform((account) => account ?? { login: 'Ghost', id: -1 });

/** Gitea writes an empty list as null. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export const labelPayload = z.object({ id: z.number(), name: z.string() });

export const repositoryPayload = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  empty: z.boolean(),
  archived: z.boolean(),
  has_issues: z.boolean(),
  has_pull_requests: z.boolean(),
  external_tracker: z.unknown().optional(),
  updated_at: instant,
  permissions: z.object({ push: z.boolean() }),
});

export const issuePayload = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  user: authorSchema,
  state: z.enum(['open', 'closed']),
  labels: listOf(labelPayload),
  assignees: listOf(accountSchema),
  created_at: instant,
  pull_request: z.unknown().optional(),
});

export const commentPayload = z.object({
  id: z.number(),
  user: authorSchema,
  body: z.string(),
  created_at: instant,
  updated_at: instant,
});

export const timelinePayload = z.object({
  id: z.number(),
  type: z.string(),
  user: authorSchema,
  body: z.string(),
  created_at: instant,
  review_id: z.number(),
});

export type IssuePayload = z.infer<typeof issuePayload>;
export type TimelineEvent = z.infer<typeof timelinePayload>;

export function personOf({ login, id }: Account): Person {
  return { login, id, ...(id === ACTIONS_ID && { agent: true }) };
}

export function namesOf(labels: { name: string }[]): string[] {
  return labels.map(({ name }) => name);
}

export function issueOf(payload: IssuePayload, isPlenum: IsPlenum): Issue {
  return {
    number: payload.number,
    url: payload.html_url,
    title: payload.title,
    ...ownText(payload, isPlenum),
    author: personOf(payload.user),
    // Gitea keeps no reason for closing.
    state: payload.state === 'open' ? 'open' : 'completed',
    labels: namesOf(payload.labels),
    assignees: payload.assignees.map(({ login }) => login),
    createdAt: payload.created_at,
  };
}

export function commentOf(
  payload: z.infer<typeof commentPayload>,
  isPlenum: IsPlenum,
): IssueComment {
  return {
    id: payload.id,
    author: personOf(payload.user),
    ...ownText(payload, isPlenum),
    createdAt: payload.created_at,
    updatedAt: payload.updated_at,
  };
}
