import { z } from 'zod';

/** The `next` of a step or branch after which the workflow is over. */
export const END = 'end';

/** The actor that stands for the product itself. */
export const SYSTEM = 'System';

const phrase = z.string().min(1);
const phrases = z.array(phrase);

/** The condition of the branch that is taken when the one before it is not. */
export const OTHERWISE = 'Otherwise';

/** Where a provider's limit on union types leaves no room for null, an empty value stands for it. */
const optionalText = z.string().catch('');
const line = z.number().catch(0).describe('The number of the line of the PRD that says so.');

const actionShape = {
  actor: phrase.nullable().describe(`A persona, an integration or "${SYSTEM}". Null if unknown.`),
  text: phrase.describe('What happens, in one sentence.'),
  receiver: phrase.nullable().describe('Whom the actor addresses. Null for inner work.'),
  async: z.boolean().describe('True if the actor does not wait, as for an e-mail or a webhook.'),
  source: optionalText.describe("The id of the PRD's requirement. Empty if it has none."),
  line,
};

const stepSchema = z.object({
  id: phrase,
  ...actionShape,
  next: optionalText.describe(`The id of the step that follows, or "${END}".`),
});

const branchSchema = z.object({
  at: phrase.nullable().describe('The id of the step that it follows. Null if not tied to one.'),
  condition: phrase.describe('When this branch is taken, without a leading "if".'),
  ...actionShape,
  next: z
    .string()
    .nullable()
    .describe(`The id of the step that follows, or "${END}". Null if the PRD does not say.`),
});

const timingSchema = z.object({
  when: phrase.describe('The time alone, such as "within 15 minutes".'),
  text: phrase,
});

const workflowSchema = z.object({
  name: phrase,
  kind: z.enum(['user', 'system']).describe('"system" if no persona starts it.'),
  features: phrases.describe('The ids of the features that it covers.'),
  purpose: phrase.nullable(),
  actors: phrases,
  preconditions: phrases,
  steps: z.array(stepSchema).describe('Following `next` from the first one gives the happy path.'),
  decisions: z.array(branchSchema).describe('Other ways through that are not failures.'),
  exceptions: z.array(branchSchema).describe('Failures, and how each is handled.'),
  postconditions: phrases,
  success_criteria: phrases,
  timing: z.array(timingSchema),
  notes: phrases.describe('What a reviewer should confirm.'),
});

const featureSchema = z.object({ id: phrase, name: phrase });
const personaSchema = z.object({ name: phrase, goals: phrases });
const integrationSchema = z.object({ name: phrase, purpose: phrase.nullable() });
const transitionSchema = z.object({ from: phrase, to: phrase, trigger: phrase.nullable() });

const stateMachineSchema = z.object({
  subject: phrase.describe('What has these states, such as "Booking".'),
  states: phrases,
  transitions: z.array(transitionSchema),
});

const gapSchema = z.object({
  subject: phrase.describe("A feature's id, a persona's name, or a topic."),
  text: phrase.describe('What the PRD would have to say.'),
});

/** What a model fills in. */
export const processSchema = z.object({
  product: phrase,
  vision: phrase.nullable(),
  goals: phrases,
  constraints: phrases,
  features: z.array(featureSchema),
  personas: z.array(personaSchema),
  workflows: z.array(workflowSchema),
  jobs: z.array(timingSchema).describe('Scheduled background work of a single step.'),
  integrations: z.array(integrationSchema),
  state_machines: z.array(stateMachineSchema),
  timing: z.array(timingSchema).describe('Times that belong to no single workflow.'),
  error_handling: phrases.describe('How errors are detected, logged and recovered from overall.'),
  gaps: z.array(gapSchema),
});

type Filled = z.infer<typeof processSchema>;

/** A line of the PRD, word for word. */
export interface Cited {
  text: string;
  line: number;
}

export interface Step extends z.infer<typeof stepSchema> {
  /** Its number in the PRD. */
  number?: number;
  /** What the PRD lists under it. */
  details?: Cited[];
  /**
   * The step is nothing but its branches. If none of their conditions holds, the flow `passes` on
   * to `next`, or the PRD leaves that `open`, or the conditions are `complete`. A `joined` step is
   * another answer to the question before it, which has its branches.
   */
  fork?: 'passes' | 'open' | 'complete' | 'joined';
  /** One of its branches is the way on, so a direct arrow to `next` would go round a condition. */
  isGated?: boolean;
}

/** A diagram that the PRD has itself. It is shown as it is. */
export interface Drawing {
  language: 'mermaid' | 'text';
  source: string;
  line: number;
}

/**
 * Why a list's order may not be that of events: the PRD does not call it a flow, gives no numbers,
 * or names topics in it where steps would say what happens.
 */
export type Doubt = 'unnamed' | 'implied' | 'unnumbered' | 'topics';

export interface Workflow extends z.infer<typeof workflowSchema> {
  steps: Step[];
  drawing?: Drawing;
  /** It was written as Given/When/Then. */
  isScenario?: boolean;
  /** It is cut out of a line that the PRD does not call a flow. */
  isExcerpt?: boolean;
  doubt?: Doubt;
  /** The steps of a scenario that may open another case, and not follow the step before. */
  restarts?: string[];
  /** The sentences before and after a story's events. */
  background?: string[];
}

export interface StateMachine extends z.infer<typeof stateMachineSchema> {
  line?: number;
  drawing?: Drawing;
}

export interface Requirement extends Cited {
  /** The id of the feature that it stands under or is tagged with. */
  feature: string | null;
}

/**
 * The one source of the document and of every diagram, so that they cannot disagree. The optional
 * fields are those that only the rules fill in.
 */
export interface Process extends Filled {
  workflows: Workflow[];
  state_machines: StateMachine[];
  gaps: Gap[];
  requirements?: Requirement[];
  /** The titles of the parts that may hold requirements or flows too. */
  unread?: Cited[];
  /** The titles of the parts that are left out as background, plans or out of scope. */
  asides?: Cited[];
}

export type Branch = z.infer<typeof branchSchema>;
export type Action = Pick<Step, 'actor' | 'text' | 'receiver' | 'async' | 'source' | 'line'>;
export type Timing = z.infer<typeof timingSchema>;
export type Feature = z.infer<typeof featureSchema>;
export type Persona = z.infer<typeof personaSchema>;
export type Integration = z.infer<typeof integrationSchema>;
export type Transition = z.infer<typeof transitionSchema>;
export type Gap = z.infer<typeof gapSchema> & { line?: number };
