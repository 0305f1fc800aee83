import { durationMs } from '../../domain/duration.js';
import { refusalOf } from '../../domain/errors.js';
import { distinctPeople, type Person } from '../../domain/people.js';
import {
  blankStandings,
  enrolledPeople,
  handlesToExpand,
  policyBinding,
  withRequestedRule,
} from '../../domain/round/policy.js';
import type { OpenRoundRequest } from '../../domain/round/requests.js';
import type { RoundSettings, Terms } from '../../domain/round/state.js';
import { assertRuleCanBeMet } from '../../domain/round/tally.js';
import type { RoundContext, RoundKind } from './context.js';
import type { RoundHead } from './document.js';
import { expandHandles } from './people.js';

interface Seating {
  terms: Terms;
  roster: Person[];
  warnings: string[];
}

/** A new round's terms, and its roster with the people whom they bring. */
export async function seat(
  context: RoundContext,
  round: Omit<RoundHead, 'uid'> & { owner: Person },
  { terms, roster }: Omit<Seating, 'warnings'>,
  { signoff: asked }: OpenRoundRequest,
): Promise<Seating> {
  const { owner } = round;
  const warnings: string[] = [];
  roster = distinctPeople(roster);
  const expand = async (): Promise<void> => {
    const handles = handlesToExpand(terms).filter((handle) => !terms.named?.[handle]);
    if (handles.length === 0) return;
    const found = await expandHandles(context, round, handles);
    terms = { ...terms, named: { ...terms.named, ...found.named } };
    roster = distinctPeople([...roster, ...enrolledPeople(terms)]);
    warnings.push(...found.warnings);
  };
  // A request is measured against the policy's own people.
  if (terms.ruleSource === 'policy') await expand();
  if (asked) terms = withRequestedRule(terms, asked, { owner, roster });
  await expand();

  const isOpenToAll = terms.ruleSource === 'policy' && terms.policy?.stakeholders.length === 0;
  if (isOpenToAll) {
    warnings.push(
      `The policy does not say whose approvals count, so those of anyone on the roster do. Name them in kinds.${terms.policy?.kind}.stakeholders.`,
    );
  }
  if (roster.length === 0 || !(asked || terms.ruleSource === 'policy'))
    return { terms, roster, warnings };
  const unmet = refusalOf(() => assertRuleCanBeMet(blankStandings(terms, owner, roster)));
  if (unmet && asked) throw unmet;
  // Feedback can begin, and a team may have grown by the time of sign-off.
  return { terms, roster, warnings: unmet ? [...warnings, unmet.message] : warnings };
}

/** A request may lengthen a binding period, and neither its zone nor its days shorten it. */
export function finalPeriodFor(
  {
    settings,
    terms: { policy },
    bindsFinalPeriod,
  }: Pick<RoundKind['defaults'], 'settings' | 'terms' | 'bindsFinalPeriod'>,
  request: OpenRoundRequest,
): RoundSettings['finalPeriod'] {
  const usual = settings.finalPeriod;
  const { final_comment_period: duration = usual?.duration, working_days, time_zone } = request;
  if (!usual || !policy || !bindsFinalPeriod) {
    if (!duration) return undefined;
    const workingDays = working_days ?? settings.workingDays;
    return { duration, workingDays, timeZone: time_zone ?? settings.timeZone };
  }
  if (!duration || (durationMs(duration) ?? 0) < (durationMs(usual.duration) ?? 0))
    throw policyBinding(policy, `Its final comment period is at least ${usual.duration}.`);
  return { ...usual, duration, workingDays: usual.workingDays || working_days === true };
}
