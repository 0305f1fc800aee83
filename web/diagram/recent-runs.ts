import { navigate } from 'wouter/use-browser-location';
import { stored, useStored } from '../storage.js';

const KEPT = 8;

export type DiagramKind = 'flows' | 'workflow-docs';

export interface RecentRun {
  id: string;
  kind: DiagramKind;
  title: string;
  at: string;
}

const recentRuns = stored('localStorage', 'diagram-runs');

export function addressOf({ id, kind }: RecentRun): string {
  return `/diagrams?${new URLSearchParams({ tab: kind, run: id })}`;
}

/** The diagrams that were started in this browser, latest first. */
export function useRecentRuns(): RecentRun[] {
  return JSON.parse(useStored(recentRuns) || '[]');
}

/** Adds a run that has just started to the recent ones, and goes to it. */
export function showDiagram(kind: DiagramKind, title: string, id: string): void {
  const run = { id, kind, title, at: new Date().toISOString() };
  const earlier: RecentRun[] = JSON.parse(recentRuns.get() || '[]');
  recentRuns.set(JSON.stringify([run, ...earlier].slice(0, KEPT)));
  navigate(addressOf(run));
}
