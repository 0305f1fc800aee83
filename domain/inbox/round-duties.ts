import { kindNoun } from '../document/kind-noun.js';
import type { RoundAction, RoundRow } from '../round/schemas.js';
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
  const kind = kindNoun(document.type);
  const noun = document.version_assumed ? `this ${kind}` : `${kind} v${document.version}`;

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

/** They go by the round's permanent id, since the document may have another round by now. */
export function actionDuties({ permanent_id, document }: RoundRow, actions: RoundAction[]): Duty[] {
  const about = { source: 'round', id: permanent_id, title: document.title } as const;
  return actions
    .filter(({ done }) => !done)
    .map(({ id, text, assignee, from }) => ({
      ...{ name: assignee, kind: 'action', ...about },
      ...{ detail: text, from, deadline: null, action_id: id },
    }));
}
