import type { ReactNode } from 'react';
import type {
  Count,
  DeliberationResult,
  StopReason,
  TurnResponse,
  TurnResult,
} from '../../domain/discussion/requests.js';
import { Notice, Warnings } from '../ui/notice.js';
import { counted, humanize } from '../words.js';

const STOP_REASONS: Record<StopReason, string> = {
  consensus: 'Consensus is reached',
  needs_person: 'The agents now need a person',
  no_new_replies: 'The agents have nothing to add',
  max_turns: 'The limit on turns is reached',
  token_budget: 'The token budget is used up',
};

/** Whoever answered in a later turn has no failure left to report. */
function failuresIn(responses: TurnResponse[]): string[] {
  const latest = new Map(responses.map((response) => [response.participant, response]));
  const failed = [...latest.values()].filter(({ status }) => status === 'failed');
  return failed.map(({ participant, error }) => `${humanize(participant)}: ${error}`);
}

function Promotion({ count: { new_status } }: { count: Count }): ReactNode {
  return new_status && <Notice tone="good">The status is now “{humanize(new_status)}”.</Notice>;
}

export function TurnOutcome({ result }: { result: TurnResult }): ReactNode {
  return (
    <>
      <Warnings warnings={failuresIn(result.responses)} />
      <Promotion count={result} />
    </>
  );
}

export function DeliberationOutcome({ result }: { result: DeliberationResult }): ReactNode {
  const tokens = result.tokens.input + result.tokens.output;
  return (
    <>
      <p>
        <strong>{STOP_REASONS[result.stop_reason]}</strong>, after {counted(result.turns, 'turn')}
        {tokens > 0 && ` and ${counted(tokens, 'token')}`}.
      </p>
      <Warnings warnings={failuresIn(result.history.flatMap(({ responses }) => responses))} />
      <Promotion count={result} />
    </>
  );
}
