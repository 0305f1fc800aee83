import { conflict, notFound } from '../../errors.js';
import { byteLength } from '../../limits.js';
import { fitBytes } from '../../words.js';
import { itemsBySection } from '../digest.js';
import type { EventOf, Wording } from '../events.js';
import type { Origin } from '../order.js';
import type { RoundState } from '../state.js';
import type { WordingItem } from '../wording.js';
import { lookAtDocument } from './content.js';
import { addToHistory, addWarnings, type Draft, setWarning } from './draft.js';
import { itemNamed, resolveItem } from './items.js';
import { notify } from './notices.js';

const MAX_SECTIONS = 20;
const MAX_ITEMS_PER_PROMPT = 40;
const ITEM_BYTES = 4000;
const PART_BYTES = 1000;
const MAX_REPLIES_PER_ITEM = 5;
/** What a synthesis said about its proposals. Those of 0.3.0 are known by their words alone. */
const ABOUT_PROPOSALS =
  /^(?:No wording (?:was|could be) proposed|Only the \d+ sections|Proposals have reached)/;
const MAX_PROPOSAL_BYTES = 200 * 1024;

/** Proposals from an earlier synthesis that were not accepted make way for new ones, and so do its warnings. */
export function planProposals(round: Draft): void {
  if (!round.settings.proposeWording) return;
  round.proposals = round.proposals.filter(({ status }) => status === 'accepted');
  for (const [topic, warning] of Object.entries(round.warnings))
    if (ABOUT_PROPOSALS.test(warning)) setWarning(round, topic, undefined);
  const sections = itemsBySection(round.items.filter(({ status }) => status === 'open'))
    .sort((a, b) => b.items.length - a.items.length)
    .flatMap(({ section }) => section ?? []);
  round.awaitedSections = sections.slice(0, MAX_SECTIONS);
  if (sections.length > MAX_SECTIONS) {
    addWarnings(round, [`Only the ${MAX_SECTIONS} sections with most items get a proposal.`]);
  }
}

/** The section's open items, as many and as long as one prompt should carry. */
export function itemsToAnswer(round: RoundState, section: string): WordingItem[] {
  const named = itemsBySection(round.items).find(({ items }) =>
    items.some((item) => item.section === section || item.heading === section),
  );
  return (named?.items ?? [])
    .filter(({ status }) => status === 'open')
    .slice(0, MAX_ITEMS_PER_PROMPT)
    .map(({ id, type, priority, text, quote, replacement, replies }) => ({
      id,
      type,
      priority,
      text: fitBytes(text, ITEM_BYTES),
      quote: quote && fitBytes(quote, PART_BYTES),
      replacement: replacement && fitBytes(replacement, ITEM_BYTES),
      replies: replies
        ?.slice(-MAX_REPLIES_PER_ITEM)
        .map((reply) => ({ author: reply.author, text: fitBytes(reply.text, PART_BYTES) })),
    }));
}

/** Takes the model's answer for one section, and announces the proposals after the last. */
export function takeWording(round: Draft, { section, wording }: EventOf<'worded'>): void {
  if (!round.awaitedSections.includes(section)) return;
  round.awaitedSections = round.awaitedSections.filter((awaited) => awaited !== section);
  if (wording) addProposal(round, wording);
  const open = round.proposals.filter(({ status }) => status === 'open');
  if (round.awaitedSections.length > 0 || open.length === 0) return;
  const numbers = open.map(({ number }) => number);
  notify(round, { kind: 'proposals', numbers }, [round.owner.login]);
}

export function acceptProposal(round: Draft, number: number, origin: Origin): void {
  const proposal = round.proposals.find((candidate) => candidate.number === number);
  if (!proposal) throw notFound('proposal_not_found', `This round has no proposal ${number}.`);
  if (proposal.status !== 'open') {
    throw conflict('proposal_accepted', `Proposal ${number} is in the document already.`);
  }
  const acceptance = { proposal, author: origin.by.login, at: origin.at };
  const { version, warnings, hash } = round.ask({ kind: 'revision', ...acceptance });
  lookAtDocument(round, { hash, by: origin.by });
  addWarnings(round, warnings);
  const { section, items } = proposal;
  const accepted = { ...proposal, status: 'accepted' as const };
  round.proposals = round.proposals.with(round.proposals.indexOf(proposal), accepted);
  for (const item of items.filter((id) => itemNamed(round, id).status === 'open')) {
    const reason = `Proposal ${number}`;
    resolveItem(round, { kind: 'resolve', item, status: 'incorporated', reason }, origin);
  }
  addToHistory(round, origin, { kind: 'proposal_accepted', proposal: number, version });
  notify(round, { kind: 'revised', version, section }, []);
}

function addProposal(round: Draft, wording: Wording): void {
  if (byteLength(JSON.stringify([...round.proposals, wording])) > MAX_PROPOSAL_BYTES) {
    addWarnings(round, [`Proposals have reached 200 kB, so "${wording.section}" has none.`]);
    return;
  }
  const number = (round.proposalsMade += 1);
  round.proposals = [...round.proposals, { number, ...wording, status: 'open' }];
}
