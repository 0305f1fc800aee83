import { distinctPeople, includesPerson, type Person, samePerson } from '../people.js';
import { permanentId } from './ids.js';
import type { RoundRecord } from './record-schema.js';
import { type Ballot, identityOf, type Member, type RoundState, type Voter } from './state.js';
import { isBlock } from './vocabulary.js';

/** The stakeholders whose block, or near miss of one, stood when a round closed. */
export function objectorsIn({ stakeholders, unclear_blocks = [] }: RoundRecord): Person[] {
  return stakeholders
    .filter(({ login, decision }) => isBlock(decision) || includesPerson(unclear_blocks, login))
    .map(({ login, account_id: id }) => ({ login, id }));
}

/** A new round on the same document starts with what held up the last one. */
export function carriedOver(round: RoundState, last: RoundRecord): RoundState {
  const objectors = objectorsIn(last);
  if (objectors.length === 0) return round;
  const standIns: Voter[] = [...(round.standIns ?? [])];
  const members = round.members.map((member): Member => {
    const block = last.stakeholders.find(
      ({ login, account_id: id, decision }) =>
        isBlock(decision) && samePerson({ login, id }, member),
    );
    if (!block) return member;
    const { note, decided_at: at = last.closed_at, decided_by: login } = block;
    const from = permanentId(last.document, last.number);
    const ballot: Ballot = { decision: 'block', note, at, order: [0, 0, 0], hash: 'unknown', from };
    if (!login || includesPerson([...round.members, ...standIns], login))
      return { ...member, ballots: [ballot] };
    standIns.push({ login, ballots: [{ ...ballot, delegateOf: [identityOf(member)] }] });
    return member;
  });
  const holds = (last.unclear_blocks ?? [])
    .filter(({ until }) => until > round.openedAt)
    .map(({ login, until }) => {
      const by = objectors.find((one) => one.login === login) ?? { login };
      return { by, order: round.latest, until };
    });
  // A new name in the document's head must not let its owner overrule their own round's block.
  const owners = [...(round.earlierOwners ?? []), ...(last.earlier_owners ?? []), last.owner];
  return {
    ...{ ...round, members, standIns },
    unclearBlocks: [...(round.unclearBlocks ?? []), ...holds],
    earlierOwners: distinctPeople(owners).filter((login) => !samePerson(login, round.owner)),
  };
}
