import { kindNoun } from '../document/kind-noun.js';
import type { RoundRow } from '../round/schemas.js';
import type { InboxKind } from './schemas.js';
import type { Duty } from './work.js';

export function roundDuties(round: RoundRow): Duty[] {
  const { document, owner, deadline } = round;
  const about = {
    source: 'round',
    id: round.id,
    title: document.title,
    issue_url: round.issue?.url,
  } as const;
  const owedBy = (names: string[], kind: InboxKind, detail: string): Duty[] =>
    names.map((name) => ({ name, kind, ...about, detail, from: owner, deadline }));
  const noun = `${kindNoun(document.type)} v${document.version}`;

  const duties = [
    ...owedBy(round.owes_feedback, 'feedback', `Give feedback on ${noun}, or say you have none.`),
    ...owedBy(round.owes_signoff, 'signoff', `Approve ${noun}, block it or abstain.`),
    ...owedBy(
      round.stale_approvals,
      'stale_approval',
      'The document has changed since you approved it. Decide again.',
    ),
  ];
  if (round.waits_on_owner.length === 0) return duties;

  const decision: Duty = {
    name: owner,
    kind: 'decision',
    ...about,
    detail: round.waits_on_owner.map(({ detail }) => detail).join(' '),
    from: null,
    // Synthesis has no deadline: the round still shows that of its feedback.
    deadline: round.stage === 'synthesis' ? null : deadline,
  };
  return [...duties, decision];
}
