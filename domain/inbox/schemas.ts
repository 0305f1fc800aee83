import { z } from 'zod';

export const inboxItemSchema = z
  .object({
    // In order of urgency, for items that are due at the same time.
    kind: z
      .enum(['decision', 'stale_approval', 'signoff', 'feedback', 'vote', 'mention', 'action'])
      .describe("`decision` waits on a round's owner; `vote` is owed in a discussion."),
    source: z.enum(['round', 'discussion']),
    id: z.string().describe("The round's id, or the discussion's path."),
    title: z.string().describe('Of the document or discussion.'),
    detail: z.string().describe('What is asked, as plain text on one line.'),
    from: z.string().nullable().describe("Who asks: a round's owner, or a comment's author."),
    deadline: z.string().nullable().describe('An ISO 8601 instant in UTC.'),
    overdue: z.boolean(),
    issue_url: z.string().optional().describe("The round's review issue."),
    pull_request_url: z.string().optional().describe("The round's pull request."),
    action_id: z
      .string()
      .optional()
      .describe('Such as A1. In a discussion, `DONE: A1` closes it; a round has a route for that.'),
    line: z.number().optional().describe('Where a mention or action stands in the file.'),
  })
  .meta({ id: 'InboxItem' });

export const inboxSchema = z
  .object({
    login: z.string(),
    items: z.array(inboxItemSchema).describe('Most urgent first.'),
    warnings: z.array(z.string()).describe('What could not be read, and so may be missing.'),
  })
  .meta({ id: 'Inbox' });

export type InboxItem = z.infer<typeof inboxItemSchema>;
export type InboxKind = InboxItem['kind'];
export type Inbox = z.infer<typeof inboxSchema>;
