import { z } from 'zod';

const [text, texts] = [z.string(), z.array(z.string())];
const revision = text.describe('Opaque. An edit names the one that it began with.');

export interface DraftRequest {
  kind: string;
  title: string;
  /** As YYYY-MM-DD. */
  today: string;
  /** A discussion's path. */
  from?: string;
  /** By path or number. */
  supersedes?: string[];
  folder?: string;
  author?: string;
}

/** A document that is not written yet. */
export interface Draft {
  path: string;
  kind: string;
  title: string;
  /** The title, with the number that the kind's documents put before it. */
  heading: string;
  text: string;
  details?: { path: string; text: string };
  template?: string;
  /** The path of the discussion that it follows. */
  discussion?: string;
  supersedes: string[];
  warnings: string[];
}

export interface DocumentEdit {
  path: string;
  text: string;
  revision: string;
  author?: string;
}

export const draftPreviewSchema = z
  .object({
    path: text.describe('Where it would go now.'),
    text,
    template: text.optional().describe('Absent for the built-in one.'),
    warnings: texts,
    pull_request_url: text
      .optional()
      .describe("For a kind that is decided in pull requests: the forge's page for a new file."),
  })
  .meta({ id: 'DraftPreview' });

export const newDocumentSchema = z
  .object({ path: text, kind: text, title: text, text, revision, warnings: texts })
  .meta({ id: 'NewDocument' });

export const documentSchema = z
  .object({
    path: text,
    kind: text,
    text: text.describe('With LF line ends, however the file is saved.'),
    revision,
    round: text.optional().describe('The id of its open round, through which it is edited.'),
    editable: z.boolean(),
    why_not: text.optional(),
  })
  .meta({ id: 'Document' });
