import type {
  CommentCommand,
  CreateCommand,
  PhaseCommand,
  ProposalCommand,
} from '../../domain/discussion/requests.js';
import { files } from './activities.js';

export async function createDiscussion(command: CreateCommand): Promise<void> {
  await files.writeNewDiscussion(command);
}

export async function addComment(command: CommentCommand): Promise<void> {
  await files.appendComment(command);
}

export async function changePhase(command: PhaseCommand): Promise<void> {
  await files.appendPhaseChange(command);
}

export async function editProposal(command: ProposalCommand): Promise<void> {
  await files.writeProposal(command);
}
