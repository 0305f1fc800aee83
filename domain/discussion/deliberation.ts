import type { Count, DeliberationRequest, StopReason, Tokens, TurnResponse } from './requests.js';

/** Where a discussion stands once a turn's replies are in. */
export interface Standing {
  count: Count;
  voting: boolean;
  nextPhase: string | null;
  /** Whether any agent has a vote that stands, counted or advisory. */
  agentsHaveVoted: boolean;
  /** The agents that owe a reply to a mention. */
  mentioned: string[];
}

export interface FinishedTurn {
  /** The phase that its participants were shown. */
  phase: string;
  responses: TurnResponse[];
  standing: Standing;
}

export type Step =
  | { kind: 'stop'; reason: StopReason }
  | { kind: 'follow_up'; participants: string[] }
  | { kind: 'advance'; to: string }
  | { kind: 'open_phase' };

/** `silent` are the agents that had nothing to say in this phase, or failed; they are let be. */
export function stepAfter(
  { phase, responses, standing }: FinishedTurn,
  silent: ReadonlySet<string>,
): Step {
  const { count, voting, nextPhase, agentsHaveVoted, mentioned } = standing;
  if (count.phase !== phase) return { kind: 'open_phase' };
  if (count.consensus_reached) return { kind: 'stop', reason: 'consensus' };

  const participants = mentioned.filter((name) => !silent.has(name));
  if (participants.length > 0) return { kind: 'follow_up', participants };
  if (!voting && nextPhase) return { kind: 'advance', to: nextPhase };

  const replied = responses.some(({ status }) => status === 'replied');
  const waitsOnPerson = replied || (voting && agentsHaveVoted);
  return { kind: 'stop', reason: waitsOnPerson ? 'needs_person' : 'no_new_replies' };
}

export function tokensOf(turns: Pick<FinishedTurn, 'responses'>[]): Tokens {
  const total = { input: 0, output: 0 };
  for (const { tokens } of turns.flatMap(({ responses }) => responses)) {
    total.input += tokens?.input ?? 0;
    total.output += tokens?.output ?? 0;
  }
  return total;
}

export function capReached(
  turns: FinishedTurn[],
  { max_turns, token_budget }: DeliberationRequest,
): StopReason | undefined {
  const { input, output } = tokensOf(turns);
  if (token_budget !== undefined && input + output >= token_budget) return 'token_budget';
  return turns.length >= max_turns ? 'max_turns' : undefined;
}
