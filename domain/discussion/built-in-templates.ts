import { defineTemplate, type PhaseInput, type Template } from './template.js';

export const DEFAULT_TEMPLATE = 'feature';
export const DEFAULT_PARTICIPANTS = ['architect', 'security', 'pragmatist'];

const HOW_TO_VOTE =
  'Vote READY if it can go ahead, CHANGES if something you name must be fixed first, or REJECT if it should not be done.';

const PHASES: Record<string, Record<string, PhaseInput>> = {
  feature: {
    initial_feedback: {
      goal: 'Find out whether the idea is sound and what it leaves open.',
      instructions: 'Give your first view. Raise the few questions and concerns that matter most.',
      next_phase: 'detailed_review',
    },
    detailed_review: {
      goal: 'Work through the details and settle the open points.',
      instructions:
        'Answer what you can, propose concrete changes, and do not repeat earlier points.',
      next_phase: 'consensus_vote',
    },
    consensus_vote: {
      goal: 'Decide whether the feature is ready for design.',
      instructions: HOW_TO_VOTE,
      voting: true,
      promote_to: 'READY_FOR_DESIGN',
    },
  },
  design: {
    review: {
      goal: 'Check that the design meets its requirements and can be built and run.',
      instructions:
        'Look at interfaces, data, failure and migration. Propose a fix for each fault.',
      next_phase: 'consensus_vote',
    },
    consensus_vote: {
      goal: 'Decide whether the design is ready to be built.',
      instructions: HOW_TO_VOTE,
      voting: true,
      promote_to: 'READY_FOR_IMPLEMENTATION',
    },
  },
  brainstorm: {
    seed: {
      goal: 'Agree on the problem.',
      instructions: 'Say who has the problem and what limits a solution. Propose none yet.',
      next_phase: 'diverge',
    },
    diverge: {
      goal: 'Collect many different ideas.',
      instructions: 'Add ideas that nobody has named. Do not judge any yet.',
      next_phase: 'cluster',
    },
    cluster: {
      goal: 'Group the ideas and choose the groups worth a sketch.',
      instructions:
        'Name the themes you see. Vote READY if the choice is good enough to go on with.',
      voting: true,
      threshold_ready: '1/2',
      next_phase: 'sketch',
    },
    sketch: {
      goal: 'Outline how each chosen idea would work.',
      instructions: 'Describe the main parts and what a user would see, briefly.',
      next_phase: 'reality_check',
    },
    reality_check: {
      goal: 'Test the sketches against cost, risk and time.',
      instructions: 'Say what would make each one fail, and the cheapest way to find out.',
      next_phase: 'decide',
    },
    decide: {
      goal: 'Commit to one approach.',
      instructions: HOW_TO_VOTE,
      voting: true,
      promote_to: 'READY_FOR_DESIGN',
    },
  },
};

export const BUILT_IN_TEMPLATES: ReadonlyMap<string, Template> = new Map(
  Object.entries(PHASES).map(([name, phases]) => [name, defineTemplate(name, { phases })]),
);
