export const REPLY_VOTES = ['READY', 'CHANGES', 'REJECT', 'ABSTAIN'] as const;

export type ReplyVote = (typeof REPLY_VOTES)[number];

export interface TokenCount {
  input: number;
  output: number;
}

export interface ReviewComment {
  author: string;
  agent: boolean;
  body: string;
  vote?: string | null;
  /** Written since the latest phase change. */
  inCurrentPhase: boolean;
}

/** A marked entry of the discussion, as its summary lists it. */
export interface ReviewItem {
  /** Such as `Q1`. */
  id: string;
  kind: 'decision' | 'question' | 'concern' | 'action';
  author: string;
  agent: boolean;
  text: string;
  /** Answered, resolved or done. */
  closed: boolean;
}

export interface ReviewPhase {
  name: string;
  goal: string;
  instructions: string;
  voting: boolean;
}

export interface Callout {
  text: string;
  /** It is another agent's mention, which a blind first opinion must not see. */
  fromAgent: boolean;
  /** The part that came with the turn, and not from a mention. */
  question?: string | undefined;
}

/** What a participant is asked to review: a discussion, or a document with no comments. */
export interface Review {
  /** The whole file, as a command reads it on stdin. */
  text: string;
  title: string;
  /** In the workspace. */
  path?: string | undefined;
  /** Where it is a pull request's: the commit that has it, and the files around it. */
  commit?: string;
  /** The Markdown under review, without header and comments. */
  proposal: string;
  comments: ReviewComment[];
  items: ReviewItem[];
  phase?: ReviewPhase;
  callout?: Callout;
  /** Related decisions, each as its path, title and state, and then its text. */
  earlier?: string[];
}

export interface Finding {
  type: 'concern' | 'question' | 'suggestion';
  /** Stands by itself; an unverified quote is marked as such in it. */
  text: string;
  /** A heading of the proposal, when the finding is about one section. */
  section?: string;
  /** Of the proposal, counted from 1, where the passage that it quotes starts. */
  line?: number;
}

export type Reply =
  | {
      status: 'replied';
      /** Markdown, with the findings in it, within the comment limit. */
      comment: string;
      vote?: ReplyVote;
      findings: Finding[];
      tokens?: TokenCount;
    }
  | { status: 'no_response'; tokens?: TokenCount };

/** A document at the opening of its round. */
export function documentReview({
  title,
  text,
  path,
}: Pick<Review, 'title' | 'text' | 'path'>): Review {
  return { text, title, path, proposal: text, comments: [], items: [] };
}
