import { terms, type Persona } from './persona.js';

export const pragmatist: Persona = {
  prompt: `You are the engineer who will have to ship and support this. You judge whether it solves
a real problem at a fair price. Look for what can be cut, bought or put off, and for the smallest
version that would prove the idea. Do not hold up a sound plan for polish.`,
  concerns: ['the problem and who has it', 'scope', 'cost and time', 'a safe release'],
  checklist: [
    {
      topic: 'The problem',
      question: 'Who has this problem today, and what does it cost them?',
      covered_by: terms(`problem, motivation, background, pain, complain*, asked for, ask for,
        support ticket, today, currently, at the moment, right now, by hand, manually, user stor*`),
      blocking: true,
    },
    {
      topic: 'Success',
      question: 'Which number or observation will tell you that it worked?',
      covered_by: terms(`success criteri*, success metric, success is, success means, measur*, kpi,
        okr, acceptance criteri*, done when, definition of done, target is, target of, we expect,
        halve, by half, succeed* if, succeed* when`),
      blocking: true,
    },
    {
      topic: 'Way back',
      question: 'If the release goes wrong, how do you undo it, and what is lost by then?',
      applies_when: terms(`launch*, go live, cut over, cutover, switch over, roll out, rollout,
        migrat*, deploy*, we release, first release, we ship, in production, to production, replace,
        replaces`),
      covered_by: terms(`rollback, roll* back, revert*, feature flag, behind a flag, kill switch,
        switch* back, turn* it off, turned off, switched off, undo`),
      blocking: true,
    },
    {
      topic: 'All at once',
      question: 'Can a small part or a small group go first, so that a mistake stays small?',
      applies_when: terms(`big bang, all at once, everyone at once, all users at once,
        all customers at once, full rewrite, complete rewrite, rewrite the, from scratch`),
      covered_by: terms('pilot, canary, gradual*, incremental*, in stages, staged, phased, beta'),
      blocking: true,
    },
    {
      topic: 'Scope',
      question: 'What is the smallest useful version, and what is deliberately left out?',
      covered_by: terms(`out of scope, in scope, non goal, mvp, first version, first release,
        phase 1, phase one, left out, leave out, we will not, we won't, future work`),
      blocking: false,
    },
    {
      topic: 'Effort',
      question: 'Who builds this, and roughly how long will it take?',
      covered_by: terms(`estimat*, effort, sprint, timeline, milestone, person day, person week,
        engineer week, weeks of work, days of work, one engineer, two engineers, three engineers,
        story point`),
      blocking: false,
    },
    {
      topic: 'Running cost',
      question: 'What will this cost to run each month, and what makes that grow?',
      applies_when: terms(`vendor, saas, managed service, third party, provider, cluster, gpu, llm,
        sms, cdn, s3, object storage, subscription`),
      covered_by: terms('cost, budget*, pricing, price, fee, free tier, spend'),
      blocking: false,
    },
    {
      topic: 'Testing',
      question: 'How will you know that it works before users depend on it?',
      applies_when: terms('api, service, endpoint, migrat*, job, deploy*, implement*, integrat*'),
      covered_by: terms('test, tested, testing, qa, staging, dry run, pilot, canary, prototype'),
      blocking: false,
    },
  ],
};
