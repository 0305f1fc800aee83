import { emptySections } from '../faults/empty-sections.js';
import { missingSections, unfilledSections } from '../faults/missing-sections.js';
import { placeholders } from '../faults/placeholders.js';
import { unansweredQuestions } from '../faults/questions.js';
import { untestableRequirements } from '../faults/requirements.js';
import { terms, type Persona } from './persona.js';

export const pragmatist: Persona = {
  prompt: `You are the engineer who will have to ship and support this. You judge whether it solves
a real problem at a fair price. Look for what can be cut, bought or put off, and for the smallest
version that would prove the idea. Do not hold up a sound plan for polish.`,
  concerns: ['the problem and who has it', 'scope', 'cost and time', 'a safe release'],
  checks: [
    missingSections,
    unfilledSections,
    emptySections,
    placeholders,
    untestableRequirements,
    unansweredQuestions,
  ],
  readsRepository: true,
  checklist: [
    {
      topic: 'The problem',
      question: 'Who has this problem today, and what does it cost them?',
    },
    {
      topic: 'Success',
      question: 'Which number or observation will tell you that it worked?',
    },
    {
      topic: 'Way back',
      question: 'If the release goes wrong, how do you undo it, and what is lost by then?',
      applies_when: terms(`we launch, go live, cut over, cutover, switch over, we roll out,
        we release, we ship, we migrate, data migration`),
      covered_by: terms(`rollback, roll* back, revert*, feature flag, behind a flag, kill switch,
        switch* back, turn* it off, turned off, switched off, undo`),
    },
    {
      topic: 'All at once',
      question: 'Can a small part or a small group go first, so that a mistake stays small?',
      applies_when: terms(`big bang, everyone at once, all users at once, all customers at once,
        full rewrite, complete rewrite`),
      isPlain: true,
      covered_by: terms('pilot, canary, gradual*, incremental*, in stages, staged, phased, beta'),
    },
    {
      topic: 'Scope',
      question: 'What is the smallest useful version, and what is deliberately left out?',
    },
    {
      topic: 'Effort',
      question: 'Who builds this, and roughly how long will it take?',
    },
    {
      topic: 'Running cost',
      question: 'What will this cost to run each month, and what makes that grow?',
    },
    {
      topic: 'Testing',
      question: 'How will you know that it works before users depend on it?',
    },
  ],
};
