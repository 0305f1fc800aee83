import { storyOf, type Story } from '../prd/labels.js';
import type { Statement } from '../prd/read-prd.js';
import { sentencesOf, splitAll, splitAt, tidy } from '../prd/sentences.js';
import { caseOf, conditionalOf, isFailure, isRule, isSuccess } from './clauses.js';
import { mentionsFailure, scenarioOf, triggerOf } from './clauses.js';
import type { Conditional, Scenario } from './clauses.js';
import { isScheduled } from './timing.js';
import { sameWords } from './words.js';

export interface FoundStep {
  text: string;
  source: string | null;
  /** The number that the PRD's own list gives it. */
  number?: number;
  /** Named by a story, and not by the text. */
  persona?: string;
}

export interface FoundBranch {
  kind: 'decision' | 'exception';
  condition: string;
  outcome: string;
  source: string | null;
  /** The step that it is written under. */
  under?: FoundStep;
  /** The step listed before it, for when its words point to none. */
  after?: FoundStep;
  /** The step that it names by number, as "3a." does. */
  atNumber?: number;
  /** The words to find its step by, if not the condition's. */
  about?: string;
  /** What happens if the condition does not hold: a step that this branch passes over. */
  instead?: FoundStep;
  /** It takes the place of the remaining steps. */
  ends?: boolean;
}

/** What the statements about one workflow say, sorted by the part that each plays. */
export class SortedStatements {
  readonly steps: FoundStep[] = [];
  readonly branches: FoundBranch[] = [];
  readonly preconditions: string[] = [];
  readonly postconditions: string[] = [];
  readonly criteria: string[] = [];
  readonly actors: string[] = [];
  /** Failures that the PRD names without saying what happens then. */
  readonly openCases: string[] = [];
  purpose: string | undefined;
  story: Story | undefined;
  /** Whether the PRD itself gives the steps an order. */
  readonly ordered: boolean;

  private readonly hasNumberedSteps: boolean;
  private readonly tellsStories: boolean;
  private mainScenario: (Scenario & { name: string | undefined }) | undefined;
  private numberedCount = 0;

  /** Steps come from `own` alone. `related` statements add branches and criteria. */
  constructor(
    own: Statement[],
    related: Statement[],
    private readonly isFlow: boolean,
  ) {
    this.hasNumberedSteps = own.some((statement) => this.isNumberedStep(statement));
    this.tellsStories = own.filter(({ text }) => storyOf(text)).length > 1;
    const hasScenario = own.some(({ text }) => scenarioOf(text)?.given.length);
    this.ordered = this.hasNumberedSteps || hasScenario || isFlow;
    for (const statement of own) this.read(statement, true);
    for (const statement of related) this.read(statement, false);
  }

  private isNumberedStep({ role, numbered, text, id }: Statement): boolean {
    if (scenarioOf(text)?.given.length) return false;
    if (role === 'steps') return true;
    const isPlain = role === undefined || role === 'requirements';
    return (
      numbered && isPlain && (this.isFlow || (!id && !storyOf(text) && !/ shall /i.test(text)))
    );
  }

  private read(statement: Statement, isOwn: boolean): void {
    const { text, role } = statement;
    const story = storyOf(text);
    if (story) return this.readStory(story, statement, isOwn);
    if (role === 'personas') return void this.actors.push(...splitAll(text, /, | and /).map(tidy));
    if (role === 'summary' || role === 'goals') return void (this.purpose ??= text);
    if (role === 'preconditions')
      return void this.preconditions.push(tidy(text.replace(/^(given|and) /i, '')));
    if (role === 'postconditions') return void this.postconditions.push(tidy(text));
    if (role === 'integrations' || role === 'states') return;
    const scenario = scenarioOf(text);
    if (scenario && (scenario.given.length > 0 || statement.scenario !== undefined)) {
      return this.readScenario(scenario, statement, isOwn);
    }
    const isStep = isOwn && this.isNumberedStep(statement);
    const first = this.steps.length;
    const isChain = isOwn && (this.isFlow || role === 'steps') && !conditionalOf(text);
    const parts = isChain ? splitAll(text, / (?:→|->) /) : [text];
    const extension = /^(\d+)[a-z][.)] (.*)/.exec(text);
    const sentences = extension ? [extension[2] ?? ''] : parts.flatMap(sentencesOf);
    const branchCount = this.branches.length;
    for (const sentence of sentences) {
      const reading = extension ? { ...statement, role: 'decisions' as const } : statement;
      this.readSentence(sentence, reading, { isOwn, isStep: isStep || parts.length > 1 });
    }
    const [step, branch] = [this.steps[first], this.branches[branchCount]];
    if (extension && branch) branch.atNumber = Number(extension[1]);
    if (isStep && statement.numbered) this.numberedCount++;
    if (isStep && statement.numbered && step) step.number = this.numberedCount;
  }

  private readStory(story: Story, { text, id }: Statement, isOwn: boolean): void {
    this.actors.push(story.persona);
    if (isOwn && this.tellsStories && !this.hasNumberedSteps) {
      this.steps.push({ text: tidy(story.want), source: id ?? null, persona: story.persona });
    } else if (isOwn || !this.purpose) {
      this.story ??= story;
      this.purpose = text;
    }
  }

  private readScenario(scenario: Scenario, statement: Statement, isOwn: boolean): void {
    const { given, when, then } = scenario;
    const source = statement.id ?? null;
    const main = this.mainScenario;
    const isNew = (clause: string): boolean =>
      ![...this.preconditions, ...(main?.when ?? [])].some((known) => sameWords(known, clause));
    const differences = [...given, ...when].filter(isNew);
    const condition = (differences.length > 0 ? differences : [...given, ...when]).join('; ');
    const outcome = then.join('; ');
    const fails =
      statement.role === 'exceptions' ||
      mentionsFailure(statement.scenario ?? '') ||
      (main ? isFailure({ condition, outcome }) : mentionsFailure(outcome));
    const continuesMain =
      main?.name !== undefined && main.name === statement.scenario && given.length === 0;
    if (isOwn && !this.hasNumberedSteps && (continuesMain || (!main && !fails))) {
      this.mainScenario ??= { ...scenario, name: statement.scenario };
      this.preconditions.push(...given);
      this.steps.push(...[...when, ...then].map((text) => ({ text, source })));
      this.postconditions.push(...then);
    } else if (!fails && this.hasNumberedSteps) {
      this.criteria.push(tidy(statement.text));
    } else {
      const about = when.join(' ') || condition;
      this.branches.push({
        kind: fails ? 'exception' : 'decision',
        condition,
        outcome,
        source,
        about,
        ends: true,
      });
    }
    if (statement.scenario && !fails)
      this.criteria.push(`The scenario “${statement.scenario}” passes`);
    else if (!fails && !this.hasNumberedSteps) this.criteria.push(tidy(statement.text));
  }

  private readSentence(
    sentence: string,
    statement: Statement,
    { isOwn, isStep }: { isOwn: boolean; isStep: boolean },
  ): void {
    const { role } = statement;
    const source = statement.id ?? null;
    const isCase = role === 'exceptions' || role === 'decisions';
    const isAside = isCase || role === 'quality' || role === 'constraints';
    const addsSteps = isStep || (isOwn && !isAside && !this.hasNumberedSteps);
    const isInline = isOwn && !isAside && (isStep || (this.isFlow && role !== 'criteria'));

    const trigger = triggerOf(sentence);
    const conditional =
      (trigger && (isCase || isFailure(trigger)) ? trigger : undefined) ??
      conditionalOf(sentence) ??
      (isCase ? caseOf(sentence) : undefined);
    const isHappyPath = conditional && isSuccess(conditional.condition) && !conditional.otherwise;
    if (conditional && !isHappyPath) {
      return this.addBranch(conditional, statement, { isInline, addsSteps });
    }
    if (role === 'exceptions') {
      const isOpen = sentence.endsWith('?') || sentence.split(' ').length < 6;
      return void (isOpen ? this.openCases : this.criteria).push(tidy(sentence));
    }
    if (role === 'criteria' || !addsSteps) this.criteria.push(tidy(sentence));
    if (!addsSteps || (isScheduled(sentence) && !isStep && this.steps.length > 0)) return;

    const [given, rest = sentence] = /^given /i.test(sentence)
      ? (splitAt(sentence.slice(6), /, /) ?? [sentence.slice(6), ''])
      : [];
    if (given) this.preconditions.push(tidy(given));
    if (trigger)
      this.steps.push({ text: trigger.condition, source }, { text: trigger.outcome, source });
    else if (isStep || (!isRule(rest) && rest.split(' ').length > 2))
      this.steps.push({ text: tidy(rest), source });
    else if (rest && role !== 'criteria') this.criteria.push(tidy(sentence));
  }

  private addBranch(
    conditional: Conditional,
    { role, id }: Statement,
    { isInline, addsSteps }: { isInline: boolean; addsSteps: boolean },
  ): void {
    const { condition, outcome, otherwise } = conditional;
    const source = id ?? null;
    const under = isInline || (otherwise && addsSteps) ? this.steps.at(-1) : undefined;
    const fails = role === 'exceptions' || isFailure(conditional);
    if (otherwise && addsSteps && !fails && (isSuccess(condition) || mentionsFailure(otherwise))) {
      this.branches.push({
        kind: 'exception',
        condition: `Not so: ${condition}`,
        outcome: tidy(otherwise),
        source,
        under,
      });
      this.steps.push({ text: outcome, source });
      return;
    }
    const after = addsSteps ? this.steps.at(-1) : undefined;
    const instead = otherwise && addsSteps ? { text: tidy(otherwise), source } : undefined;
    if (instead) this.steps.push(instead);
    const whole = otherwise && !instead ? `${outcome}; otherwise ${otherwise}` : outcome;
    this.branches.push({
      kind: fails ? 'exception' : 'decision',
      condition,
      outcome: tidy(whole),
      source,
      under,
      after,
      instead,
    });
  }
}
