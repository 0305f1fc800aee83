import type { Command } from 'commander';

export function addRoundCommands(_program: Command): void {}
