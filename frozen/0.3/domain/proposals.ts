import { headingKey } from './heading.js';
import { conflict, notFound } from '../../../domain/errors.js';
import { byteLength } from './limits.js';
import { itemsBySection } from './digest.js';
import { itemNamed, resolveItem } from './items.js';
import { notify } from './notices.js';
import type { Item, Proposal } from './shapes.js';
import { addWarnings, type Origin, recordEvent, type RoundState } from './state.js';

const MAX_SECTIONS = 20;
const MAX_PROPOSAL_BYTES = 200 * 1024;

export type Wording = Omit<Proposal, 'number' | 'status'>;

/** Proposals from an earlier synthesis that were not accepted make way for new ones. */
export function planProposals(state: RoundState): void {
  if (!state.settings.proposeWording) return;
  state.proposals = state.proposals.filter(({ status }) => status === 'accepted');
  const sections = itemsBySection(state.items.filter(({ status }) => status === 'open'))
    .sort((a, b) => b.items.length - a.items.length)
    .flatMap(({ section }) => section ?? []);
  state.pending.sections = sections.slice(0, MAX_SECTIONS);
  if (sections.length > MAX_SECTIONS) {
    addWarnings(state, [`Only the ${MAX_SECTIONS} sections with most items get a proposal.`]);
  }
}

export function itemsToAnswer(state: RoundState, section: string): Item[] {
  const key = headingKey(section);
  return state.items.filter(
    (item) => item.status === 'open' && item.section && headingKey(item.section) === key,
  );
}

/** Takes the model's answer for one section, and announces the proposals after the last. */
export function settleSection(state: RoundState, section: string, wording?: Wording): void {
  const { pending } = state;
  if (!pending.sections.includes(section)) return;
  pending.sections = pending.sections.filter((waiting) => waiting !== section);
  if (wording) addProposal(state, wording);
  const numbers = openProposals(state).map(({ number }) => number);
  if (pending.sections.length > 0 || numbers.length === 0) return;
  notify(state, { kind: 'proposals', numbers }, [state.owner]);
}

export function openProposals({ proposals }: RoundState): Proposal[] {
  return proposals.filter(({ status }) => status === 'open');
}

export function openProposal(state: RoundState, number: number): Proposal {
  const proposal = state.proposals.find((candidate) => candidate.number === number);
  if (!proposal) throw notFound('proposal_not_found', `This round has no proposal ${number}.`);
  if (proposal.status === 'open') return proposal;
  throw conflict('proposal_accepted', `Proposal ${number} is in the document already.`);
}

/** For when the proposal's wording stands in the document. */
export function markAccepted(
  state: RoundState,
  proposal: Proposal,
  version: string,
  origin: Origin,
): void {
  const { number, section, items } = proposal;
  proposal.status = 'accepted';
  for (const item of items.filter((id) => itemNamed(state, id).status === 'open')) {
    resolveItem(state, { item, status: 'incorporated', reason: `Proposal ${number}` }, origin);
  }
  recordEvent(state, origin, `Accepted proposal ${number}, which made version ${version}`);
  notify(state, { kind: 'revised', version, section }, []);
}

function addProposal(state: RoundState, wording: Wording): void {
  if (byteLength(JSON.stringify([...state.proposals, wording])) > MAX_PROPOSAL_BYTES) {
    addWarnings(state, [`Proposals have reached 200 kB, so "${wording.section}" has none.`]);
    return;
  }
  state.proposalsMade += 1;
  state.proposals.push({ number: state.proposalsMade, ...wording, status: 'open' });
  state.pending.issueEdit = true;
}
