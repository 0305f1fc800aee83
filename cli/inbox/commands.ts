import type { Command } from 'commander';

export function addInboxCommands(_program: Command): void {}
