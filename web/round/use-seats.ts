import { useQuery } from '@tanstack/react-query';
import type { Stakeholder } from '../../domain/round/schemas.js';
import { listed } from '../../domain/words.js';
import { queries } from '../api/queries.js';
import { useSession } from '../session/session.js';
import { useRound } from './use-round.js';

export interface Seats {
  /** The seat in which the reader's decision stands: their own, or another's. */
  decided: Stakeholder | undefined;
  /** The seats of those whose delegate the reader is. */
  standsInFor: Stakeholder[];
}

export function useSeats(): Seats {
  const { round, isMe } = useRound();
  // The round does not show a configured absence, but the delegate's inbox does.
  const { data: inbox } = useQuery(queries.inbox(useSession().login));
  const duties = inbox?.items.filter(({ source, id }) => source === 'round' && id === round.id);
  const isDelegated = ({ login, delegate }: Stakeholder): boolean =>
    delegate ? isMe(delegate) : !!duties?.some(({ detail }) => detail.startsWith(`For ${login}: `));
  const decided = round.stakeholders.find(
    ({ login, decided_by = login, decision }) => decision && isMe(decided_by),
  );
  const standsInFor = round.stakeholders.filter(
    (seat) => !isMe(seat.login) && (seat === decided || isDelegated(seat)),
  );
  return { decided, standsInFor };
}

/** Tells a delegate in whose seat they act. With `own`, their own seat is one more to choose from. */
export function standInNote({ decided, standsInFor }: Seats, own?: Stakeholder): string {
  if (standsInFor.length === 0) return '';
  if (decided?.decided_by) return `Your decision stands in the seat of ${decided.login}.`;
  const note = `You stand in for ${listed(standsInFor.map(({ login }) => login))}.`;
  return own || standsInFor.length > 1 ? `${note} A decision of yours fills only one seat.` : note;
}
