import { Argument, type Command, Option } from 'commander';
import { actOnRound, type RoundAct } from '../../client/round-acts.js';
import type { Item } from '../../domain/round/schemas.js';
import type { Decision, ItemType, Resolution } from '../../domain/round/vocabulary.js';
import { DECISIONS, ITEM_TYPES, PRIORITIES, RESOLUTIONS } from '../../domain/round/vocabulary.js';
import { apiOf } from '../api-client.js';
import { commaList, wholeNumber, withRequestOptions } from '../options.js';
import { print } from '../output.js';
import {
  authorOption,
  type PeriodOptions,
  ROUND_ID_HELP,
  roundId,
  ruleFrom,
  textFrom,
  withPeriodOptions,
  withRuleOptions,
} from './options.js';

const REASON_HELP = 'for the record; - reads standard input';

type FeedbackOptions = Pick<Item, 'section' | 'priority' | 'quote' | 'replacement'>;

export function addActCommands(round: Command): void {
  addResponses(round);
  addStageChanges(round);
  addClosings(round);
  addAmendments(round);
}

function addResponses(round: Command): void {
  const feedback = actCommand(round, 'feedback', 'give feedback, or say that you have none')
    .addArgument(new Argument('<type>', 'what kind it is').choices([...ITEM_TYPES, 'none']))
    .argument('[text...]', 'the feedback; - reads standard input')
    .option('--section <heading>', 'the section that it is about')
    .option('--quote <passage>', 'the words that it is about, which give it its section')
    .option(
      '--replacement <wording>',
      'new wording for the quote; an empty one suggests deleting it',
    )
    .addOption(new Option('--priority <priority>', 'how much it matters').choices(PRIORITIES))
    .action(async (id: string, type: ItemType | 'none', words: string[]) => {
      const { section, priority, quote, replacement } = feedback.opts<FeedbackOptions>();
      const text = await textFrom(words);
      await send(feedback, id, 'feedback', { type, text, section, priority, quote, replacement });
    });

  const reply = actCommand(round, 'reply', 'answer an item')
    .argument('<item>', 'such as F3')
    .argument('<text...>', 'the reply; - reads standard input')
    .action(async (id: string, item: string, words: string[]) => {
      await send(reply, id, 'items/{item}/replies', { text: await textFrom(words) }, { item });
    });

  const vote = actCommand(round, 'vote', 'give your sign-off decision')
    .alias('signoff')
    .addArgument(new Argument('<decision>', 'the latest stands').choices(DECISIONS))
    .argument('[note...]', 'needed for block, reject and approve-note; - reads standard input')
    .option('--content-hash <hash>', 'approve or reject only if the document still has this hash')
    .action(async (id: string, decision: Decision, words: string[]) => {
      const content_hash = vote.opts<{ contentHash?: string }>().contentHash;
      await send(vote, id, 'votes', { decision, note: await textFrom(words), content_hash });
    });

  const delegate = actCommand(round, 'delegate', 'let someone else decide in your seat')
    .argument('<name>', 'their login, or none to take your seat back')
    .action(async (id: string, name: string) => {
      await send(delegate, id, 'delegate', { delegate: /^none$/i.test(name) ? null : name });
    });

  const resolve = actCommand(round, 'resolve', 'close an item')
    .argument('<item>', 'such as F3')
    .addArgument(new Argument('<status>', 'its fate').choices(RESOLUTIONS))
    .argument('[reason...]', 'needed for declined')
    .action(async (id: string, item: string, status: Resolution, words: string[]) => {
      const reason = await textFrom(words);
      await send(resolve, id, 'items/{item}/resolve', { status, reason }, { item });
    });

  const done = actCommand(round, 'done', "mark a closed round's action as done")
    .argument('<action>', 'such as A1')
    .argument('[note...]', 'what came of it; - reads standard input')
    .action(async (id: string, action: string, words: string[]) => {
      await send(done, id, 'actions/{action}/done', { note: await textFrom(words) }, { action });
    });
}

function addStageChanges(round: Command): void {
  const close = actCommand(round, 'close-feedback', 'end feedback before its deadline');
  close.action((id: string) => send(close, id, 'close-feedback', {}));

  const reopen = actCommand(round, 'reopen-feedback', 'go back to feedback, clearing approvals');
  withPeriodOptions(reopen).action((id: string) =>
    send(reopen, id, 'reopen-feedback', periodOf(reopen)),
  );

  const request = actCommand(round, 'request-signoff', 'ask the stakeholders to sign off');
  withRuleOptions(withPeriodOptions(request))
    .argument('[reason...]', "needed while a person's concern is open")
    .action(async (id: string, words: string[]) => {
      const reason = await textFrom(words);
      const rule = ruleFrom(request);
      await send(request, id, 'request-signoff', { reason, rule, ...periodOf(request) });
    });
}

function addClosings(round: Command): void {
  const reject = actCommand(round, 'reject', 'close the round as rejected (owner or admin)')
    .argument('<reason...>', REASON_HELP)
    .action(async (id: string, words: string[]) => {
      await send(reject, id, 'reject', { reason: await textFrom(words) });
    });

  const postpone = actCommand(round, 'postpone', 'close the round as postponed (owner or admin)')
    .argument(
      '<date>',
      'when the owner is reminded: a date, an instant, or a duration such as P30D',
    )
    .argument('<reason...>', REASON_HELP)
    .action(async (id: string, until: string, words: string[]) => {
      await send(postpone, id, 'postpone', { until, reason: await textFrom(words) });
    });

  const cancel = actCommand(round, 'cancel', 'close the round, and restore any Status that it set')
    .argument('[reason...]', 'for the record')
    .action(async (id: string, words: string[]) => {
      await send(cancel, id, 'cancel', { reason: await textFrom(words) });
    });
}

function addAmendments(round: Command): void {
  const extend = withPeriodOptions(actCommand(round, 'extend', 'move the deadline'))
    .argument('[when]', 'a number of days or a date, in place of the options')
    .action(async (id: string, when: string | undefined) => {
      const { parseDeadlineArgument } = await import('../../domain/calendar/deadline.js');
      const { days, deadline } = periodOf(extend);
      if ((when === undefined) === ((days ?? deadline) === undefined)) {
        extend.error('error: give one number of days, or one date');
      }
      await send(extend, id, 'extend', when ? parseDeadlineArgument(when) : { days, deadline });
    });

  const roster = actCommand(round, 'stakeholders', 'amend the roster')
    .option('--add <logins>', 'logins and org/team', commaList)
    .option('--remove <logins>', 'logins', commaList)
    .action((id: string, { add, remove }: { add?: string[]; remove?: string[] }): Promise<void> => {
      if (!add && !remove) roster.error('error: give --add or --remove');
      return send(roster, id, 'stakeholders', { add, remove });
    });

  const overrule = actCommand(round, 'overrule', 'lift a block under a binding policy (admin)')
    .argument('<name>', 'who blocks')
    .argument('<reason...>', REASON_HELP)
    .action(async (id: string, login: string, words: string[]) => {
      await send(overrule, id, 'overrule', { login, reason: await textFrom(words) });
    });

  const accept = actCommand(round, 'accept', 'apply a proposal to the document');
  accept
    .argument('<proposal>', 'its number', wholeNumber)
    .action((id: string, n: number) => send(accept, id, 'proposals/{n}/accept', {}, { n }));
}

function actCommand(round: Command, name: string, description: string): Command {
  const command = round.command(name).description(description).argument('<round>', ROUND_ID_HELP);
  return withRequestOptions(command.addOption(authorOption()));
}

function periodOf(command: Command): PeriodOptions {
  const { days, deadline } = command.opts<PeriodOptions>();
  return { days, deadline };
}

async function send(command: Command, id: string, ...act: RoundAct): Promise<void> {
  const { author } = command.opts<{ author?: string }>();
  const api = apiOf(command);
  const round = await actOnRound(api, { id: await roundId(api, id), author }, act);
  const { renderBriefly } = await import('./render.js');
  print(command, round, renderBriefly);
}
