import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ApiClient } from '../../client/client.js';
import { badRequest, notFound } from '../../domain/errors.js';
import { workspacePath } from '../../domain/paths.js';
import { pathsOf } from '../../domain/round/record-documents.js';
import type { Rule } from '../../domain/round/requests.js';
import { commaList, wholeNumber } from '../options.js';

export const ROUND_ID_HELP =
  "<kind>:<key> such as adr:0007-queues or pr:12, a document's path, or a key alone for a PRD";

export interface PeriodOptions {
  days?: number;
  deadline?: string;
}

type Group = Extract<Rule, { type: 'groups' }>['groups'][number];

export interface RuleOptions {
  approvals?: number;
  percentage?: number | string;
  require?: string[];
  minimumOptional?: number;
  group?: Group[];
  ownerCounts?: boolean;
}

export function isPath(name: string): boolean {
  return /[\\/]|\.(?:md|markdown)$/i.test(name);
}

/** A path stands for its document's open round, or else its latest. */
export async function roundId(api: ApiClient, name: string): Promise<string> {
  if (!isPath(name)) return name.includes(':') ? name : `prd:${name}`;
  const path = workspacePath(name);
  const rounds = (await api.getAll('/v1/rounds', {}))
    .filter((round) => pathsOf(round).includes(path))
    .sort((a, b) => a.opened_at.localeCompare(b.opened_at));
  const open = rounds.filter(({ stage }) => stage !== 'closed').map(({ id }) => id);
  // Several pull requests can change one document, and a vote must not land on the wrong one.
  if (open.length > 1) {
    throw badRequest(
      'invalid_request',
      `${path} has several open rounds. Name one of them: ${open.join(', ')}.`,
    );
  }
  const id = open[0] ?? rounds.at(-1)?.id;
  if (id) return id;
  throw notFound(
    'round_not_found',
    `${path} has had no round. Give its path from the workspace's root.`,
  );
}

export function authorOption(): Option {
  return new Option('--author <login>', 'who you are, without a token').env('PLENUM_AUTHOR');
}

/** `-` stands for standard input. */
export async function textFrom(words: string[]): Promise<string | undefined> {
  const text = words.join(' ');
  return (text === '-' ? await readAll(process.stdin) : text) || undefined;
}

export function withPeriodOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--days <n>', 'how many days').argParser(wholeNumber).conflicts('deadline'),
    )
    .option('--deadline <when>', 'a date, an instant, or a duration such as PT48H');
}

export function withRuleOptions(command: Command): Command {
  const approvals = new Option('--approvals <n>', 'sign-off needs this many approvals');
  const share = new Option('--percentage <share>', 'or this share of them, such as 66 or 2/3');
  const required = new Option('--require <logins>', 'or the approval of these people');
  const groups = new Option(
    '--group <[n:]names>',
    'or n approvals (1) from these logins, teams or codeowners; repeat it for each group',
  );
  return command
    .addOption(approvals.argParser(wholeNumber).conflicts(['percentage', 'require']))
    .addOption(share.argParser(percentage).conflicts('require'))
    .addOption(required.argParser(commaList))
    .option('--minimum-optional <n>', 'with --require: and of this many others', wholeNumber)
    .addOption(groups.argParser(groupList).conflicts(['approvals', 'percentage', 'require']))
    .option('--owner-counts', "with any of these: the owner's own approval counts");
}

/** Undefined leaves the rule to the configuration. */
export function ruleFrom(command: Command): Rule | undefined {
  const options = command.opts<RuleOptions>();
  const { approvals, minimumOptional: minimum_optional, ownerCounts: owner_counts } = options;
  if (options.require) {
    const required_approvers = options.require;
    return { type: 'required_approvers', required_approvers, minimum_optional, owner_counts };
  }
  if (minimum_optional !== undefined) command.error('error: --minimum-optional needs --require');
  if (options.group) return { type: 'groups', groups: options.group, owner_counts };
  if (approvals !== undefined) return { type: 'count', minimum_approvals: approvals, owner_counts };
  if (options.percentage !== undefined) {
    return { type: 'percentage', percentage: options.percentage, owner_counts };
  }
  if (owner_counts)
    command.error('error: --owner-counts needs --approvals, --percentage, --require or --group');
  return undefined;
}

function groupList(text: string, earlier: Group[] = []): Group[] {
  const [, count = '1', names = ''] = /^(?:\s*([1-9]\d*)\s*:)?([^:]*)$/.exec(text) ?? [];
  const from = commaList(names);
  if (from.length > 0) return [...earlier, { from, count: Number(count) }];
  throw new InvalidArgumentError('Expected names, or a count and names, such as 2:ann,bo,cy.');
}

function percentage(text: string): number | string {
  if (/^\d+\/\d+$/.test(text)) return text;
  if (/^\d+(\.\d+)?%?$/.test(text)) return parseFloat(text);
  throw new InvalidArgumentError('Expected a number, or a fraction such as 2/3.');
}
