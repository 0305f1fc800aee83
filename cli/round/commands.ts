import type { Command } from 'commander';
import { addActCommands } from './acts.js';
import { addOpenCommand } from './open.js';
import { addReadCommands } from './read.js';

export function addRoundCommands(program: Command): void {
  const round = program
    .command('round')
    .description('run a feedback round on a PRD, an RFC, an ADR or another document');
  addOpenCommand(round);
  addReadCommands(round);
  addActCommands(round);
}
