import type { ReactNode } from 'react';
import { holdsVerdict } from '../../domain/round/tally.js';
import { listed } from '../../domain/words.js';
import { useTab } from '../ui/tabs.js';
import { localTime, LocalTime } from '../ui/time.js';
import { Callout } from './callout.js';
import { useRound } from './use-round.js';

export function FinalPeriod(): ReactNode {
  const end = useRound().round.verdict?.final_at;
  if (!end) return null;
  return (
    <Callout title="Final comment period">
      The rule is met, and the verdict waits until <LocalTime at={end} />. A block, a
      stakeholder&apos;s concern or a change to the document stops this period, and it then starts
      afresh once the rule is met again.
    </Callout>
  );
}

/** What keeps the round from approval, other than a block or too few approvals. */
export function Holds(): ReactNode {
  const { verdict, items, unclear_blocks = [] } = useRound().round;
  const [, showTab] = useTab();
  const holding = verdict ? items.filter(holdsVerdict) : [];
  if (holding.length + unclear_blocks.length === 0) return null;
  const concerns = holding.map(({ id, author }) => `${id} by ${author}`);
  const sentences = unclear_blocks.map(
    ({ login, until }) =>
      `${login} may have meant to block, so it waits for their decision or next clear comment, or until ${localTime(until)}.`,
  );
  if (concerns.length > 0)
    sentences.unshift(`It waits until these concerns are resolved: ${listed(concerns)}.`);
  const show = concerns.length > 0 && (
    <button type="button" className="button" onClick={() => showTab('feedback')}>
      Show the feedback
    </button>
  );
  return (
    <Callout title="The verdict is held" tone="warn" actions={show}>
      {sentences.join(' ')}
    </Callout>
  );
}
