import { condition, log, startChild } from '@temporalio/workflow';
import type { Delivered } from '../../activities/round/messages.js';
import type { VenueWrite } from '../../activities/round/venue.js';
import { includesPerson } from '../../domain/people.js';
import { briefOf } from '../../domain/round/brief.js';
import type { Effect, FollowUp } from '../../domain/round/effects.js';
import { type Lane, nextIn } from '../../domain/round/outbox.js';
import { wantedFields } from '../../domain/round/rules/content.js';
import type { RoundState } from '../../domain/round/state.js';
import { isRunningAlready, reasonOf } from '../contracts/failures.js';
import { followUpId } from '../contracts/round.js';
import { pacedWrites, triedThreeTimes } from './activities.js';
import { updateCheck } from './check.js';
import { type Job, pauseMs, runJobs } from './jobs.js';
import type { LiveRound } from './live-round.js';
import { holdDocument } from './opening.js';

/** Changes that come within this time share one edit of the venue. */
const EDIT_PAUSE = '4s';
/** With growing pauses, about an hour. Writes to the venue are never given up. */
const MESSAGE_TRIES = 18;
const LONGEST_DELIVERY = '2 days';

const TROUBLE: Record<Lane, string> = {
  venue: 'A comment could not be posted',
  slack: 'A Slack message could not be sent',
  email: 'An e-mail could not be sent',
  email_again: 'An e-mail has not reached everyone',
  show: 'The issue or status comment could not be updated',
  reopen_venue: 'The issue could not be reopened',
  assign: 'The stakeholders could not be assigned',
  retire_venue: 'The replaced issue could not be closed',
  link_workflow_docs: 'The workflow docs could not be linked',
  write_fields: "The document's Status could not be written",
  keep_text: 'A long remark could not be stored',
  check: 'The check could not be set',
  show_findings: "The agents' findings could not be posted",
  propose_record: 'The pull request with the record could not be opened',
};

/** One job for each lane of the outbox. An effect stays there until it is delivered or given up. */
export function deliverOutbox(round: LiveRound): Job[] {
  return (Object.keys(TROUBLE) as Lane[]).map((lane) => ({
    trouble: TROUBLE[lane],
    isDue: () => nextIn(round.saved.outbox, lane) !== undefined,
    async step(failures) {
      const [effect, { stage }] = [nextIn(round.saved.outbox, lane), round.state];
      if (effect?.kind === 'write_fields') await writeFields(round, effect);
      else if (effect?.kind === 'keep_text') await triedThreeTimes.keepText(round.head, effect);
      else if (effect?.kind === 'check') await updateCheck(effect, true);
      else if (effect) report(round, lane, effect, await send(round.state, effect, failures));
      round.saved.outbox = round.saved.outbox.filter((waiting) => waiting !== effect);
      if (lane !== 'show' || round.state.record !== undefined) return;
      await condition(() => round.state.stage !== stage, EDIT_PAUSE);
    },
  }));
}

/** For a round whose record is final, so that its warnings can only go to the log. */
export async function deliverRest(
  round: LiveRound,
  meanwhile?: () => Promise<void>,
): Promise<void> {
  await runJobs(round, deliverOutbox(round), async () => {
    await meanwhile?.();
    await condition(() => round.saved.outbox.length === 0, LONGEST_DELIVERY);
  });
  for (const warning of Object.values(round.state.warnings)) log.warn(warning);
}

async function writeFields(
  round: LiveRound,
  effect: Extract<Effect, { kind: 'write_fields' }>,
): Promise<void> {
  const { refusals = 0 } = effect;
  const isReplaced = (): boolean => !round.saved.outbox.includes(effect);
  if (refusals > 0) {
    if (await condition(isReplaced, pauseMs(refusals))) return;
    // Once the document has a new round, its Status is that round's.
    const { record, document, number } = round.state;
    if (record !== undefined && (await triedThreeTimes.hasLaterRound(document, number))) return;
  }
  const { closing, content } = round.state;
  const approvedHash = closing?.outcome === 'approved' ? content.hash : undefined;
  const fields = wantedFields(round.state);
  if (fields.status === undefined) return;
  const written = await triedThreeTimes.writeDocumentFields(
    round.head,
    fields,
    approvedHash,
    effect.refusedOver,
  );
  round.note({ kind: 'fields_written', ...written });
  const { refusedOver } = written;
  if (refusedOver !== undefined && !isReplaced())
    round.post([{ ...effect, refusals: refusals + 1, refusedOver }]);
}

async function send(state: RoundState, effect: VenueWrite, failures: number): Promise<Delivered> {
  const brief = briefOf(state, effect);
  if (effect.kind === 'notify' && effect.channel !== 'venue') {
    return triedThreeTimes.deliver(brief, effect).catch((failure: unknown) => {
      if (failures < MESSAGE_TRIES) throw failure;
      return { refusal: reasonOf(failure) };
    });
  }
  if (!state.venue) return { warnings: [] };
  if (effect.kind === 'propose_record') await vouchFor(effect);
  if (effect.kind !== 'assign') return pacedWrites.deliver(brief, effect);
  const logins = effect.logins.filter((login) => includesPerson(state.members, login));
  const removed = effect.removed?.filter((login) => !includesPerson(state.members, login));
  return pacedWrites.deliver(brief, { ...effect, logins, removed });
}

/** Any writer can change a branch or a description, so what Plenum wrote is remembered in Temporal. */
async function vouchFor({ digest }: FollowUp): Promise<void> {
  const options = { workflowId: followUpId(digest), parentClosePolicy: 'ABANDON' } as const;
  await isRunningAlready(startChild(holdDocument, options));
}

function report(round: LiveRound, lane: Lane, effect: VenueWrite, delivered: Delivered): void {
  const settled = 'settled' in delivered && delivered.settled;
  if (settled && effect.kind === 'notify' && round.saved.outbox.includes(effect)) {
    round.saved.outbox = round.saved.outbox.filter((waiting) => waiting !== effect);
    round.post([{ ...effect, settled }]);
  }
  if ('isVenueGone' in delivered) return round.note({ kind: 'news' });
  const warnings =
    'refusal' in delivered ? [`${TROUBLE[lane]}: ${delivered.refusal}`] : delivered.warnings;
  // Each edit sends everything again, so only the last one's warnings hold.
  if (lane === 'show') round.setTrouble('issue', warnings.join(' ') || undefined);
  else if (warnings.length > 0) round.note({ kind: 'warned', warnings });
}
