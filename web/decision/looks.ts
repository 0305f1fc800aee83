import type { DecisionState } from '../../domain/decision/schemas.js';
import { kindNoun } from '../../domain/document/kind-noun.js';
import type { Look } from '../ui/badge.js';
import { humanize } from '../words.js';

export const STATES: Record<DecisionState, Look> = {
  open: { label: 'Open', tone: 'accent' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'bad' },
  postponed: { label: 'Postponed', tone: 'warn' },
  superseded: { label: 'Superseded', tone: 'neutral' },
  bypassed: { label: 'Merged without approval', tone: 'bad' },
  unknown: { label: 'State unknown', tone: 'neutral' },
};

/** A record may hold a word that this version does not know. */
export function stateLook(state: string): Look {
  const known = Object.entries(STATES).find(([name]) => name === state);
  return known?.[1] ?? { label: humanize(state), tone: 'neutral' };
}

export function isUndecided({ state }: { state: DecisionState }): boolean {
  return state === 'open' || state === 'postponed' || state === 'unknown';
}

export function kindOptions(names: string[]): [string, string][] {
  return names.map((name) => [name, kindNoun(name)]);
}
