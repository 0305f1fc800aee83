import type {
  CommentCommand,
  CreateCommand,
  DeliberationRequest,
  PhaseCommand,
  ProposalCommand,
  TurnRequest,
} from '../../domain/discussion/requests.js';
import { workflowIdFor } from './ids.js';
import { MAIN_QUEUE } from './queues.js';
import type { RunPlan, WorkflowPlan } from './runs.js';

export type TurnInput = TurnRequest & { path: string };
export type DeliberationInput = DeliberationRequest & { path: string };

/** The Temporal UI reads a summary as Markdown, and takes 200 bytes of it. */
function summaryOf(what: string, path: string): string {
  return `${what} \`${[...path.replaceAll('`', "'")].slice(-40).join('')}\``;
}

/** Turns and deliberations share this id, and with it one lock for each discussion. */
export function lockOf(path: string): string {
  return workflowIdFor('turn', path);
}

export function turnPlan(input: TurnInput): RunPlan {
  return {
    kind: 'turn',
    subject: input.path,
    workflowType: 'turn',
    workflowId: lockOf(input.path),
    taskQueue: MAIN_QUEUE,
    args: [input],
    summary: summaryOf('Turn on', input.path),
  };
}

export function deliberationPlan(input: DeliberationInput): RunPlan {
  return {
    kind: 'deliberation',
    subject: input.path,
    workflowType: 'deliberation',
    workflowId: lockOf(input.path),
    taskQueue: MAIN_QUEUE,
    args: [input],
    summary: summaryOf('Deliberation on', input.path),
  };
}

function editPlan(
  workflowType: string,
  what: string,
  command: { id: string; path: string },
): WorkflowPlan {
  return {
    workflowType,
    workflowId: workflowIdFor(workflowType, command.path, command.id),
    taskQueue: MAIN_QUEUE,
    args: [command],
    summary: summaryOf(what, command.path),
  };
}

export function createPlan(command: CreateCommand): WorkflowPlan {
  return editPlan('createDiscussion', 'Opening of', command);
}

export function commentPlan(command: CommentCommand): WorkflowPlan {
  return editPlan('addComment', 'Comment on', command);
}

export function phasePlan(command: PhaseCommand): WorkflowPlan {
  return editPlan('changePhase', 'Phase change of', command);
}

export function proposalPlan(command: ProposalCommand): WorkflowPlan {
  return editPlan('editProposal', 'Edit of', command);
}
