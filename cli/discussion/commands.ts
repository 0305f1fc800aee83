import type { Command } from 'commander';

export function addDiscussionCommands(_program: Command): void {}
