import { byPersona, type ModelServer } from '../../support/model-server.js';
import { expect } from './fixtures.js';
import type { Plenum } from './plenum.js';

const REPLIES = {
  architect: {
    comment:
      'A hold on the card fits the booking flow, and no refund is ever needed.\n\nQ: What happens when a hold expires before the kite is back?',
    vote: 'READY',
  },
  security: {
    comment:
      'CONCERN: Any assistant could capture a deposit, and nothing says who did.\n\nLimit that to the shop manager, and log every capture.',
    vote: 'CHANGES',
  },
  pragmatist: {
    comment: 'Small enough for one sprint. Start with one fixed amount for all kites.',
    vote: 'READY',
  },
};

const NEW_DEPOSITS = {
  new_text:
    'The deposit is 40 euros for a single-line kite and 90 euros for a power kite, and is refunded on the day of the return.',
  rationale: 'Covers the dearer kites, and gives visitors their money back before they leave.',
  items: ['F1', 'F2'],
};

async function busyDiscussion(plenum: Plenum, models: ModelServer) {
  const discussion = await plenum.discussion('card-holds', {
    title: 'Hold deposits on the card',
    body: 'Refunding deposits takes a week and causes most of our complaints. Put a **hold** on the card at pick-up instead, and release it when the kite comes back.',
    participants: ['architect', 'security', 'pragmatist', 'ann', 'mara'],
  });
  await discussion.act('phase', { author: 'mara', phase: 'consensus_vote' });
  const scripts = Object.entries(REPLIES).map(([persona, json]) => [persona, [{ json }]]);
  models.respond(byPersona(Object.fromEntries(scripts)));
  await plenum.api.run(`${discussion.route}/turns`);
  await discussion.act('comments', {
    author: 'mara',
    text: 'ANSWER: Q1 Holds last seven days, and a rental two hours.\n\nDECISION: Only the shop manager can capture a deposit.\n\nACTION: @ann to check the fees for holds.',
    vote: 'READY',
  });
  return discussion;
}

async function roundInSynthesis(plenum: Plenum, models: ModelServer) {
  const round = await plenum.round('deposits', { title: 'Deposits and Refunds' });
  const feedback = [
    ['ann', 'concern', 'Deposits', '40 euros does not cover a power kite, which costs us 300.'],
    ['bo', 'suggestion', 'Deposits', 'Refund on the same day. Most visitors leave that evening.'],
    ['cy', 'clarification', undefined, 'Does this also cover school groups?'],
  ];
  for (const [author, type, section, text] of feedback) {
    await round.act('feedback', { author, type, section, text });
  }
  models.respond(() => ({ json: NEW_DEPOSITS }));
  await round.act('close-feedback', { author: 'mara' });
  await expect.poll(async () => (await round.read()).proposals.length).toBe(1);
  return round;
}

async function roundInSignoff(plenum: Plenum) {
  const round = await plenum.round('storms', { title: 'Storm Closures' });
  await round.act('request-signoff', { author: 'mara', deadline: 'PT20H' });
  await round.act('votes', { author: 'bo', decision: 'approve-note', note: 'Clear, thank you.' });
  return round;
}

async function closedRound(plenum: Plenum) {
  const round = await plenum.round('repairs', { title: 'Kite Repairs' });
  await round.act('feedback', {
    author: 'cy',
    type: 'concern',
    text: 'Spare spars take a month to arrive.',
  });
  await round.act('items/F1/resolve', {
    author: 'mara',
    status: 'deferred',
    reason: 'ACTION: @cy find a second supplier.',
  });
  await round.act('request-signoff', { author: 'mara' });
  await round.act('votes', { author: 'bo', decision: 'block', note: 'Nobody is trained to sew.' });
  await round.act('votes', { author: 'ann', decision: 'approve' });
  await round.act('votes', {
    author: 'bo',
    decision: 'approve-note',
    note: 'ACTION: @ann book the sewing course.',
  });
  await expect.poll(async () => (await round.read()).stage).toBe('closed');
  await round.act('actions/A2/done', { author: 'cy', note: 'The sailmaker has them.' });
  return round;
}

/** A fictional shop's week: work in every stage, and something of each kind that waits on ann. */
export async function seedShowcase(plenum: Plenum, models: ModelServer) {
  const passes = await plenum.discussion('season-passes', { title: 'Season passes for locals' });
  await passes.act('comments', {
    author: 'bo',
    text: '@ann how many locals rented more than twice last summer?',
  });
  const feedback = await plenum.round('lessons', { title: 'Booking Kite Lessons' });
  await feedback.act('feedback', { author: 'bo', type: 'none' });
  return {
    discussion: await busyDiscussion(plenum, models),
    feedback,
    synthesis: await roundInSynthesis(plenum, models),
    signoff: await roundInSignoff(plenum),
    closed: await closedRound(plenum),
  };
}
