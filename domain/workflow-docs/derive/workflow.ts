import type { Statement } from '../prd/read-prd.js';
import { sentencesOf, tidy } from '../prd/sentences.js';
import { END, SYSTEM, type Branch, type Step, type Workflow } from '../process.js';
import type { Cast } from './cast.js';
import { SortedStatements, type FoundBranch, type FoundStep } from './sort-statements.js';
import { isScheduled, timingOf } from './timing.js';
import { Matcher, uniqueBy, uniqueTexts } from './words.js';

/** The statements that one workflow is to be made of. */
export interface Material {
  name: string;
  features: string[];
  isFlow: boolean;
  own: Statement[];
  /** From elsewhere in the PRD, such as a list of exceptions. */
  related: Statement[];
  notes: string[];
}

export interface DerivedWorkflow {
  workflow: Workflow;
  /** Failures that the PRD names without saying what happens then. */
  openCases: string[];
}

const UNORDERED_NOTE = 'The PRD gives these steps no order. They stand as it lists them.';

function stepId(index: number): string {
  return `s${index + 1}`;
}

/** The persona that "I" and "the user" stand for. */
function leadOf(sorted: SortedStatements, cast: Cast): string | undefined {
  const named = sorted.actors.map((name) => cast.persona(name));
  const subjects = sorted.steps.map(({ text }) => cast.subjectOf(text, undefined));
  const mentioned = sorted.steps.flatMap(({ text }) => cast.mentions(text));
  return [...named, ...subjects, ...mentioned].find((name) => cast.isPerson(name));
}

/** A story's wish is its first step, unless a criterion already says what the person does. */
function stepsWithWish({ story, steps, ordered }: SortedStatements, cast: Cast): FoundStep[] {
  const opener = steps[0] && cast.actionOf(steps[0].text, undefined).actor;
  if (!story || ordered || cast.isPerson(opener ?? null)) return steps;
  return [{ text: tidy(story.want), source: null, persona: story.persona }, ...steps];
}

class BranchPlacer {
  private readonly matcher: Matcher<FoundStep>;

  constructor(
    private readonly steps: FoundStep[],
    private readonly cast: Cast,
  ) {
    this.matcher = new Matcher(steps, ({ text }) => text);
  }

  place(branch: FoundBranch): Pick<Branch, 'at' | 'next'> {
    const step =
      this.numbered(
        branch.atNumber ?? /\b(?:at|in|during) step (\d+)/i.exec(branch.condition)?.[1],
      ) ??
      branch.under ??
      this.callTo(this.cast.subjectOf(branch.condition, undefined)) ??
      this.matcher.best(branch.about ?? branch.condition, 0.8) ??
      this.matcher.best(`${branch.condition} ${branch.outcome}`, 1.5) ??
      branch.after;
    return { at: step ? this.idOf(step) : null, next: this.nextOf(branch, step) };
  }

  private nextOf(branch: FoundBranch, at: FoundStep | undefined): string {
    const named = this.numbered(/\b(?:to|at|from|with) step (\d+)/i.exec(branch.outcome)?.[1]);
    if (named) return this.idOf(named);
    if (at && /\b(retr(y|ies)|tr(y|ies) again|re-?enters?)\b/i.test(branch.outcome))
      return this.idOf(at);
    const last = branch.instead ?? at;
    const goesOn = last && branch.kind === 'decision' && !branch.ends;
    const following = goesOn ? this.steps[this.steps.indexOf(last) + 1] : undefined;
    return following ? this.idOf(following) : END;
  }

  /** An outside system can only fail where it is called. */
  private callTo(name: string | null): FoundStep | undefined {
    if (name === null || name === SYSTEM || this.cast.isPerson(name)) return undefined;
    return this.steps.find(({ text }) => this.cast.mentions(text).includes(name));
  }

  private numbered(number: number | string | undefined): FoundStep | undefined {
    return number === undefined
      ? undefined
      : this.steps.find((step) => step.number === Number(number));
  }

  private idOf(step: FoundStep): string {
    return stepId(this.steps.indexOf(step));
  }
}

/** Undefined if the material is too thin: a workflow has two steps, or one step and a branch. */
export function deriveWorkflow(material: Material, cast: Cast): DerivedWorkflow | undefined {
  const sorted = new SortedStatements(material.own, material.related, material.isFlow);
  const lead = leadOf(sorted, cast);
  const found = stepsWithWish(sorted, cast);
  const foundBranches = uniqueBy(sorted.branches, ({ condition, outcome }) => condition + outcome);
  if (found.length === 0 || found.length + foundBranches.length < 2) return undefined;

  const steps = found.map(({ text, source, persona }, index): Step => {
    const action = persona
      ? { actor: cast.persona(persona), text, receiver: SYSTEM, async: false }
      : cast.actionOf(text, lead);
    const next = index + 1 < found.length ? stepId(index + 1) : END;
    return { id: stepId(index), ...action, source, next };
  });
  const placer = new BranchPlacer(found, cast);
  const branchesOf = (kind: FoundBranch['kind']): Branch[] =>
    foundBranches
      .filter((branch) => branch.kind === kind)
      .map((branch) => ({
        ...placer.place(branch),
        condition: branch.condition,
        ...cast.actionOf(branch.outcome, lead),
        source: branch.source,
      }));
  const [decisions, exceptions] = [branchesOf('decision'), branchesOf('exception')];

  const parties = [...steps, ...decisions, ...exceptions].flatMap(({ actor, receiver }) => [
    actor,
    receiver,
  ]);
  const actors = [lead, ...sorted.actors.map((name) => cast.persona(name)), ...parties];
  const sentences = [...material.own, ...material.related].flatMap(({ text }) => sentencesOf(text));
  const isBackground =
    isScheduled(found[0]?.text ?? '') ||
    (!sorted.story && steps.every(({ actor }) => actor !== null && !cast.isPerson(actor)) && !lead);
  const workflow: Workflow = {
    name: material.name,
    kind: isBackground ? 'system' : 'user',
    features: material.features,
    purpose: sorted.purpose ?? null,
    actors: uniqueTexts(actors.filter((name) => typeof name === 'string')),
    preconditions: uniqueTexts(sorted.preconditions),
    steps,
    decisions,
    exceptions,
    postconditions: uniqueTexts(sorted.postconditions),
    success_criteria: uniqueTexts(sorted.criteria),
    timing: uniqueBy(
      sentences.flatMap((sentence) => timingOf(sentence) ?? []),
      ({ text }) => text,
    ),
    notes: sorted.ordered ? material.notes : [...material.notes, UNORDERED_NOTE],
  };
  return { workflow, openCases: sorted.openCases };
}
