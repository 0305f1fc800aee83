import { z } from 'zod';

/** The `next` of a step or branch after which the workflow is over. */
export const END = 'end';

/** The actor that stands for the product itself. */
export const SYSTEM = 'System';

const phrase = z.string().min(1);
const phrases = z.array(phrase);

const actionShape = {
  actor: phrase.nullable().describe(`A persona, an integration or "${SYSTEM}". Null if unknown.`),
  text: phrase.describe('What happens, in one sentence.'),
  receiver: phrase.nullable().describe('Whom the actor addresses. Null for inner work.'),
  async: z.boolean().describe('True if the actor does not wait, as for an e-mail or a webhook.'),
  source: phrase.nullable().describe("The id of the PRD's requirement, if it has one."),
  next: z.string().nullable().describe(`The id of the step that follows, or "${END}".`),
};

const stepSchema = z.object({ id: phrase, ...actionShape });

const branchSchema = z.object({
  at: phrase.nullable().describe('The id of the step that it follows. Null if not tied to one.'),
  condition: phrase.describe('When this branch is taken, without a leading "if".'),
  ...actionShape,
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
  states: phrases.describe('The first is the initial state.'),
  transitions: z.array(transitionSchema),
});

const gapSchema = z.object({
  subject: phrase.describe("A feature's id, a persona's name, or a topic."),
  text: phrase.describe('What the PRD would have to say.'),
});

/** The one source of the document and of every diagram, so that they cannot disagree. */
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

export type Process = z.infer<typeof processSchema>;
export type Workflow = z.infer<typeof workflowSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Branch = z.infer<typeof branchSchema>;
export type Action = Pick<Step, 'actor' | 'text' | 'receiver' | 'async'>;
export type Timing = z.infer<typeof timingSchema>;
export type Feature = z.infer<typeof featureSchema>;
export type Persona = z.infer<typeof personaSchema>;
export type Integration = z.infer<typeof integrationSchema>;
export type Transition = z.infer<typeof transitionSchema>;
export type StateMachine = z.infer<typeof stateMachineSchema>;
export type Gap = z.infer<typeof gapSchema>;
