import type { Whereabouts } from '../calendar/absence.js';
import { kindNoun } from '../document/kind-noun.js';
import type { RoundAction, RoundRow } from '../round/schemas.js';
import { hasDecided, standInFor } from '../round/stand-ins.js';
import type { InboxKind } from './schemas.js';
import type { Duty } from './work.js';

/** Who is away, and the instant to ask that for. */
export type Away = [Whereabouts, now: string];

export function roundDuties(round: RoundRow, away?: Away): Duty[] {
  const { document, owner, deadline } = round;
  const due = round.verdict?.final_at ?? deadline;
  const about = {
    source: 'round',
    id: round.id,
    title: document.title,
    issue_url: round.issue?.url,
    pull_request_url: round.pull_request?.url,
  } as const;
  const owedBy = (names: string[], kind: InboxKind, detail: string): Duty[] =>
    names.flatMap((name) => {
      const duty = { name, kind, ...about, detail, from: owner, deadline: due };
      const delegate = away && standInFor(name, round, ...away);
      if (!delegate || hasDecided(delegate, round)) return duty;
      return [duty, { ...duty, name: delegate, detail: `For ${name}: ${detail}` }];
    });
  const asked = whatIsAsked(round);

  const duties = [
    ...owedBy(round.owes_feedback, 'feedback', asked.feedback),
    ...owedBy(round.owes_signoff, 'signoff', asked.signoff),
    ...owedBy(round.stale_approvals, 'stale_approval', asked.stale),
    ...(round.owes_reply ?? []).map(({ login, from, excerpt, items, item_count }): Duty => {
      const rest = item_count > items.length ? ` and ${item_count - items.length} more` : '';
      const detail = `Reply on ${items.join(', ')}${rest}. ${from} wrote: “${excerpt}”`;
      return { name: login, kind: 'mention', ...about, detail, from, deadline: null };
    }),
  ];
  if (round.waits_on_owner.length === 0) return duties;

  const decision: Duty = {
    name: owner,
    kind: 'decision',
    ...about,
    detail: round.waits_on_owner.map(({ detail }) => detail).join(' '),
    from: null,
    // Synthesis has no deadline, nor has a merge: the round still shows its last one.
    deadline: round.stage === 'synthesis' || round.verdict?.state === 'approved' ? null : deadline,
  };
  return [...duties, decision];
}

function whatIsAsked({
  document,
  pull_request,
}: RoundRow): Record<'feedback' | 'signoff' | 'stale', string> {
  if (pull_request) {
    const name = `pull request #${pull_request.number}`;
    return {
      feedback: `Review ${name}.`,
      signoff: `Approve ${name}, request changes or abstain.`,
      stale: `The documents of ${name} have changed since you approved it. Review it again.`,
    };
  }
  const kind = kindNoun(document.type);
  const noun = document.version_assumed ? `this ${kind}` : `${kind} v${document.version}`;
  return {
    feedback: `Give feedback on ${noun}, or say you have none.`,
    signoff: `Approve ${noun}, block it or abstain.`,
    stale: 'The document has changed since you approved it. Decide again.',
  };
}

/** They go by the round's permanent id, since the document may have another round by now. */
export function closedRoundDuties(round: RoundRow, actions: RoundAction[]): Duty[] {
  const { permanent_id, document, owner, postponed_until: deadline } = round;
  const about = { source: 'round', id: permanent_id, title: document.title } as const;
  const open = actions
    .filter(({ done }) => !done)
    .map(({ id, text, assignee, from }): Duty => ({
      ...{ name: assignee, kind: 'action', ...about },
      ...{ detail: text, from, deadline: null, action_id: id },
    }));
  if (deadline === undefined) return open;
  const detail = 'Its postponement has ended. Open a new round to take it up or to reject it.';
  const ended = { detail, from: null, deadline, postponed: document.path };
  return [...open, { name: owner, kind: 'decision', ...about, ...ended }];
}
