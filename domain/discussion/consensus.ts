import { z } from 'zod';
import { votesNeeded } from '../quorum.js';
import { describeIssues } from '../schema-issues.js';
import type { Consensus, Vote } from './discussion.js';
import { describeDissent, dissentAmong } from './dissent.js';
import type { Warning } from './format/entry.js';
import type { Head } from './format/header.js';
import type { Phase, Template } from './template.js';
import type { Seat } from './votes.js';

const MAX_NAMES = 10;

/** The count, and what it calls for. */
export interface Verdict extends Consensus {
  status?: string;
  nextPhase?: string;
}

export interface VotingRule {
  /** Whether every phase votes. */
  always: boolean;
  agentsCount: boolean;
  /** Statuses that this rule never moves a discussion out of. */
  finalStatuses: string[];
  judge(seats: Seat[]): Verdict;
  warning?: string;
}

const minimum = z.union([z.int().min(1), z.literal('all')], 'expected a number from 1, or "all"');
const statusName = z.string().trim().regex(/^.+$/, 'expected a status on one line');

const promotionRuleSchema = z.strictObject({
  allow_agent_votes: z.boolean().default(false),
  ready_min_eligible_votes: minimum.default(2),
  reject_min_eligible_votes: minimum.default(1),
  ready_status: statusName.optional(),
  reject_status: statusName.default('REJECTED'),
});

export function votingRule(
  head: Head,
  template: Template | undefined,
  phase: Phase | undefined,
): VotingRule {
  if (head.frontMatterError) return unreadable(`the front matter (${head.frontMatterError})`);
  if (head.promotionRule !== undefined) {
    const { data, error } = promotionRuleSchema.safeParse(head.promotionRule);
    if (error) return unreadable(`promotion_rule (${describeIssues(error)})`);
    const usual = template?.phases.findLast(({ promote_to }) => promote_to)?.promote_to;
    return countRule({ ...data, ready_status: data.ready_status ?? usual ?? 'READY' });
  }
  if (!phase)
    return noVote(
      'The template has no such phase, so nothing is decided. Move to one that it has.',
    );
  if (phase.voting) return shareRule(phase);
  const next = phase.next_phase ? ` The next phase is ${phase.next_phase}.` : '';
  return {
    ...noVote(`The phase ${phase.name} does not vote.${next}`),
    agentsCount: phase.allow_agent_votes,
  };
}

function noVote(reason: string): VotingRule {
  return {
    always: false,
    agentsCount: true,
    finalStatuses: [],
    judge: () => ({ reached: false, reason, rule: null }),
  };
}

/** The file may have asked for a stricter rule, so the default must not stand in. */
function unreadable(what: string): VotingRule {
  const warning = `nothing is decided until ${what} is corrected`;
  return { ...noVote(`Nothing is decided until ${what} is corrected.`), warning };
}

/** Nothing is decided over a vote that may be lost or misread. */
export function unlessHeld(verdict: Verdict, warnings: Warning[]): Verdict {
  const hold = warnings.find(({ holds }) => holds);
  if (!hold || verdict.rule === null) return verdict;
  const held = `Nothing is decided because of line ${hold.line}: ${hold.message}.`;
  const decides = verdict.reached || verdict.status !== undefined;
  return {
    reached: false,
    reason: decides ? held : `${held} ${verdict.reason}`,
    rule: verdict.rule,
  };
}

function listSeats(seats: Seat[]): string {
  const names = seats.slice(0, MAX_NAMES).map(({ participant }) => participant);
  const more = seats.length > MAX_NAMES ? ` and ${seats.length - MAX_NAMES} more` : '';
  return names.join(', ') + more;
}

function voting(seats: Seat[], vote: Vote | null): Seat[] {
  return seats.filter((seat) => seat.vote === vote);
}

function outstanding(seats: Seat[]): string[] {
  const silent = voting(seats, null).filter(({ failed, stale }) => !failed && !stale);
  const stale = seats.filter((seat) => seat.stale);
  const failed = voting(seats, null).filter((seat) => seat.failed);
  const changes = voting(seats, 'CHANGES');
  return [
    ...(changes.length > 0 ? [`Changes asked by ${listSeats(changes)}.`] : []),
    ...(stale.length > 0
      ? [`The proposal has changed since the READY from ${listSeats(stale)}.`]
      : []),
    ...(failed.length > 0 ? [`The review by ${listSeats(failed)} failed.`] : []),
    ...(silent.length > 0 ? [`No vote yet from ${listSeats(silent)}.`] : []),
  ];
}

function describeShareRule({ threshold_ready, human_required, allow_agent_votes }: Phase): string {
  const { numerator, denominator } = threshold_ready;
  const share = numerator === denominator ? 'all' : `at least ${numerator}/${denominator}`;
  if (!human_required) return `READY from ${share} of the voters, and no REJECT.`;
  if (!allow_agent_votes) {
    return `READY from ${share} of the people (one at least), and no person's REJECT. Agents only advise.`;
  }
  return `READY from ${share} of the voters and of the people among them (one at least), and no person's REJECT.`;
}

function shortfalls(voters: Seat[], { threshold_ready, human_required }: Phase): string[] {
  const people = voters.filter(({ agent }) => !agent);
  const vetoes = voting(human_required ? people : voters, 'REJECT');
  const shortfall = (group: Seat[], label: string): string[] => {
    const ready = voting(group, 'READY').length;
    const needed = votesNeeded(group.length, threshold_ready);
    return ready < needed
      ? [`READY from ${ready} of ${group.length} ${label}; ${needed} needed.`]
      : [];
  };

  const missing = vetoes.length > 0 ? [`Blocked by REJECT from ${listSeats(vetoes)}.`] : [];
  if (voters.length === 0) missing.push('There is no vote to count; abstentions pass nothing.');
  missing.push(...shortfall(voters, 'voters'));
  if (human_required && people.length === 0) missing.push('A person must vote READY.');
  if (human_required && people.length < voters.length) missing.push(...shortfall(people, 'people'));
  return missing;
}

function shareRule(phase: Phase): VotingRule {
  const judge = (seats: Seat[]): Verdict => {
    const voters = seats.filter(({ counted, vote }) => counted && vote !== 'ABSTAIN');
    const people = voters.filter(({ agent }) => !agent);
    // However many agents there are, they must not stop people who all agree.
    const peopleSuffice = phase.human_required && people.length < voters.length;
    const orPeople = peopleSuffice ? ['READY from all the people is enough by itself.'] : [];
    const rule = [describeShareRule(phase), ...orPeople].join(' ');
    const isUnanimous = people.length > 0 && people.every(({ vote }) => vote === 'READY');
    const missing = shortfalls(voters, phase);
    if (missing.length > 0 && !(peopleSuffice && isUnanimous)) {
      const reason = [...missing, ...outstanding(voters), ...orPeople].join(' ');
      return { reached: false, reason, rule };
    }
    const support =
      missing.length > 0
        ? `all the people (${listSeats(people)})`
        : `${voting(voters, 'READY').length} of ${voters.length} voters`;
    return {
      reached: true,
      reason: [
        `READY from ${support} meets the rule.`,
        ...describeDissent(dissentAmong(seats)),
      ].join(' '),
      rule,
      status: phase.promote_to ?? undefined,
      nextPhase: phase.next_phase ?? undefined,
    };
  };
  return { always: false, agentsCount: phase.allow_agent_votes, finalStatuses: [], judge };
}

type PromotionRule = Required<z.infer<typeof promotionRuleSchema>>;
type Minimum = z.infer<typeof minimum>;

function progressTo(needed: Minimum, vote: Vote, eligible: Seat[]): { met: boolean; text: string } {
  const group = needed === 'all' ? eligible.filter(({ listed }) => listed) : eligible;
  const target = needed === 'all' ? group.length : needed;
  if (target === 0) {
    return {
      met: false,
      text: `${vote} is needed from all listed participants, but none is eligible.`,
    };
  }
  const count = voting(group, vote).length;
  return { met: count >= target, text: `${count} of the ${target} ${vote} votes needed.` };
}

function countRule(settings: PromotionRule): VotingRule {
  const { allow_agent_votes, ready_status, reject_status } = settings;
  const rule =
    `READY from ${settings.ready_min_eligible_votes} gives ${ready_status}; ` +
    `REJECT from ${settings.reject_min_eligible_votes} gives ${reject_status}. ` +
    (allow_agent_votes ? 'Agents count.' : 'Agents only advise.');
  const judge = (seats: Seat[]): Verdict => {
    const eligible = seats.filter(({ counted }) => counted);
    const ready = progressTo(settings.ready_min_eligible_votes, 'READY', eligible);
    const reject = progressTo(settings.reject_min_eligible_votes, 'REJECT', eligible);
    const rejecters = listSeats(voting(eligible, 'REJECT'));
    if (ready.met && reject.met) {
      const reason = `Both counts are met, so nothing changes while REJECT stands from ${rejecters}.`;
      return { reached: false, reason, rule };
    }
    if (ready.met) return { reached: true, reason: ready.text, rule, status: ready_status };
    if (reject.met)
      return { reached: false, reason: `Rejected by ${rejecters}.`, rule, status: reject_status };
    return { reached: false, reason: [ready.text, ...outstanding(eligible)].join(' '), rule };
  };
  return {
    always: true,
    agentsCount: allow_agent_votes,
    finalStatuses: [ready_status, reject_status],
    judge,
  };
}
