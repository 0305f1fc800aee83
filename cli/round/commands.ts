import type { Command } from 'commander';
import { addActCommands } from './acts.js';
import { addInspectCommand } from './inspect.js';
import { addOpenCommand } from './open.js';
import { addReadCommands } from './read.js';
import { addVerifyCommand } from './verify.js';

export function addRoundCommands(program: Command): void {
  const round = program.command('round').description('run a feedback round on a PRD or an epic');
  addOpenCommand(round);
  addReadCommands(round);
  addActCommands(round);
  addInspectCommand(program);
  addVerifyCommand(program);
}
