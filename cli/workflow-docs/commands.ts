import type { Command } from 'commander';

export function addWorkflowDocsCommands(_program: Command): void {}
