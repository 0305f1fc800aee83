import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { ApiClient } from '../../client/client.js';
import type { Body } from '../../client/routes.js';
import type { Round } from '../../domain/round/schemas.js';
import { apiOf } from '../api-client.js';
import { commaList, wholeNumber, withRequestOptions } from '../options.js';
import { note, print } from '../output.js';
import {
  authorOption,
  isPath,
  type PeriodOptions,
  ROUND_ID_HELP,
  ruleFrom,
  withPeriodOptions,
  withRuleOptions,
} from './options.js';

type OpenRoundRequest = Body<'/v1/rounds'>;

const LOOK_AGAIN_MS = 1000;
const PATIENCE_MS = 60_000;

interface OpenOptions extends PeriodOptions {
  author?: string;
  pr?: number;
  kind?: string;
  path?: string;
  stakeholders?: string[];
  workingDays?: boolean;
  timeZone?: string;
  reminders?: string[];
  agents?: string[];
  finalCommentPeriod?: string | false;
  onExisting?: OpenRoundRequest['on_existing'];
  ifUndecided?: boolean;
  force?: boolean;
}

export function addOpenCommand(round: Command): void {
  const open = round
    .command('open')
    .description('open a round and ask its stakeholders for feedback')
    .argument('[document]', ROUND_ID_HELP)
    .addOption(
      new Option('--pr <number>', 'a pull request, in place of a document')
        .argParser(wholeNumber)
        .conflicts(['kind', 'path']),
    )
    .addOption(authorOption())
    .option('--kind <kind>', "for a file that is in no kind's paths")
    .option('--path <path>', 'with a key: the file that it stands for')
    .option('--stakeholders <logins>', "logins and org/team (default: the document's)", commaList);
  withPeriodOptions(open)
    .option('--working-days', 'count working days only')
    .option('--no-working-days', 'count every day')
    .option('--time-zone <zone>', 'such as Europe/Berlin')
    .option(
      '--reminders <durations>',
      'how long before the deadline, such as PT48H,PT24H',
      commaList,
    )
    .option('--agents <names>', 'participants that review the document', commaList)
    .option(
      '--final-comment-period <duration>',
      'how long the verdict waits once the rule is met, such as P3D',
    )
    .option('--no-final-comment-period', 'do without the configured one, unless it is binding')
    .addOption(
      new Option('--on-existing <choice>', 'if a round is open already').choices([
        'fail',
        'reuse',
        'replace',
      ]),
    )
    .option('--if-undecided', 'do not reuse or replace a round that is in sign-off or has a block')
    .option('--force', 'open although the status does not say that the document is open');
  withRequestOptions(withRuleOptions(open)).action(openRound);
}

function documentNamed(document: string, options: OpenOptions): OpenRoundRequest {
  const [, type, key = document] = /^([a-z][\w-]*):(.*)$/i.exec(document) ?? [];
  const isByPath = options.path === undefined && type === undefined && isPath(document);
  return {
    document_type: type ?? options.kind,
    ...(isByPath ? { path: document } : { document_key: key, path: options.path }),
  };
}

async function openRound(
  document: string | undefined,
  options: OpenOptions,
  command: Command,
): Promise<void> {
  if ((document === undefined) === (options.pr === undefined))
    command.error('error: give either a document or --pr <number>');
  const body: OpenRoundRequest = {
    ...(document === undefined ? { pull_request: options.pr } : documentNamed(document, options)),
    author: options.author,
    stakeholders: options.stakeholders,
    days: options.days,
    deadline: options.deadline,
    working_days: options.workingDays,
    time_zone: options.timeZone,
    reminders: options.reminders,
    agents: options.agents,
    signoff: ruleFrom(command),
    final_comment_period: options.finalCommentPeriod === false ? null : options.finalCommentPeriod,
    on_existing: options.onExisting,
    if_undecided: options.ifUndecided,
    force: options.force,
  };
  const api = apiOf(command);
  const round = await untilOpen(api, await api.post('/v1/rounds', { body }));
  const { renderRound } = await import('./render.js');
  print(command, round, renderRound);
}

async function untilOpen(api: ApiClient, first: Round): Promise<Round> {
  if (first.stage === 'opening')
    note('The forge is slow. The round opens even if you stop waiting.');
  const giveUpAt = Date.now() + PATIENCE_MS;
  let round = first;
  while (round.stage === 'opening' && Date.now() < giveUpAt) {
    await sleep(LOOK_AGAIN_MS);
    round = await api.get('/v1/rounds/{id}', { id: round.id });
  }
  return round;
}
