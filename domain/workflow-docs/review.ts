import { shorten } from '../words.js';
import { actorsOf, branchesOf, stepNumbers } from './graph.js';
import { isPlaceholder } from './prd/sentences.js';
import { OTHERWISE, type Branch, type Process, type Step, type Workflow } from './process.js';

/** Something that only the PRD's author can say. */
export interface Question {
  subject: string;
  text: string;
  line?: number | undefined;
}

const QUOTE_LENGTH = 120;
const LIST = new Intl.ListFormat('en', { type: 'conjunction' });

/** Work that a person or a system could do, told in the passive. */
const PASSIVE =
  /^(?:\S+ ){1,6}?(?:is|are|gets?) (?:then |\w+ly )?(?:approved|reviewed|verified|checked|validated|inspected|assigned|confirmed|signed|processed|paid|refunded|shipped|delivered|escalated|forwarded|rejected|resolved|closed|cancell?ed|published|created|submitted|sent|archived|deleted)\b(?!.*\b(?:by|automatically)\b)/i;
const NO_SUBJECT =
  /^(?:(?:approve|review|verify|check|validate|assign|confirm|send|create|submit|pick|choose|pay|select|enter|open|save|upload)s?|verifies) (?:an?|the)\b/i;

/** Steps after the first may leave their subject out because it stays the same. */
export function lacksActor(step: Step, { steps, isScenario }: Workflow): boolean {
  if (step.actor !== null || step.fork || isScenario) return false;
  // A model gives no numbers, and leaves an actor out only where it does not know one.
  if (step.number === undefined) return true;
  return PASSIVE.test(step.text) || (step === steps[0] && NO_SUBJECT.test(step.text));
}

function quoted(text: string): string {
  return `“${shorten(text, QUOTE_LENGTH)}”`;
}

function branchQuestion({ at, condition, text, next }: Branch): string | undefined {
  if (text === '') return `What happens in the case ${quoted(condition)}?`;
  const subject =
    condition === OTHERWISE ? quoted(text) : `${quoted(text)}, in the case ${quoted(condition)}`;
  if (next === null)
    return `Where does the flow go on after ${subject}${at === null ? ', and at which step can that happen' : ''}?`;
  return at === null ? `At which step can the case ${quoted(condition)} happen?` : undefined;
}

/** The ways through a workflow that the PRD starts and does not finish. */
function openBranches(workflow: Workflow): Question[] {
  const branches = branchesOf(workflow);
  const subject = workflow.name;
  return [
    ...branches.flatMap((branch) => {
      const text = branchQuestion(branch);
      return text ? { subject, text, line: branch.line } : [];
    }),
    ...workflow.steps
      .filter(({ fork }) => fork === 'open')
      .map(({ id, line }) => {
        const condition = branches.find(({ at }) => at === id)?.condition ?? '';
        return {
          subject,
          text: `The PRD gives the case ${quoted(condition)}. What happens otherwise?`,
          line,
        };
      }),
  ].sort((a, b) => a.line - b.line);
}

function actorQuestions(workflow: Workflow): Question[] {
  const numbers = stepNumbers(workflow);
  const open = workflow.steps.filter((step) => lacksActor(step, workflow));
  const steps = LIST.format(
    open.map((step) => `step ${numbers.get(step.id)}, ${quoted(step.text)}`),
  );
  return open
    .slice(0, 1)
    .map(({ line }) => ({ subject: workflow.name, text: `Who acts in ${steps}?`, line }));
}

function unwrittenSteps({ name, steps }: Workflow): Question[] {
  return steps
    .filter(({ text, number }) => number !== undefined && isPlaceholder(text))
    .map(({ number, line }) => ({ subject: name, text: `What happens in step ${number}?`, line }));
}

function orderQuestion({ name, doubt, steps }: Workflow): Question[] {
  const why = doubt === 'unnumbered' ? 'lists them without numbers' : 'does not call them a flow';
  const text = `Do these happen one after another? The PRD ${why}.`;
  const isUnsure = doubt === 'unnumbered' || doubt === 'unnamed';
  return isUnsure ? [{ subject: name, text, line: steps[0]?.line }] : [];
}

export function questionsOf({ workflows, state_machines, gaps }: Process): Question[] {
  return [
    ...workflows.flatMap((workflow) => [
      ...orderQuestion(workflow),
      ...unwrittenSteps(workflow),
      ...openBranches(workflow),
      ...actorQuestions(workflow),
    ]),
    ...state_machines
      .filter(({ transitions, drawing }) => transitions.length === 0 && !drawing)
      .map(({ subject, line }) => ({
        subject,
        text: 'Which changes between these states are allowed?',
        line,
      })),
    ...gaps,
  ];
}

export function involving({ workflows }: Process, party: string): Workflow[] {
  const name = party.toLowerCase();
  // "A clerk-approved loan" does not name the clerk.
  const isIn = (text: string): boolean =>
    ` ${text.toLowerCase()}`
      .split(` ${name}`)
      .some((after, at) => at > 0 && /^(?:e?s)?(?![a-z-])/.test(after));
  const names = (workflow: Workflow): boolean =>
    workflow.actors.some(isIn) ||
    [...workflow.steps, ...branchesOf(workflow)].some(({ text }) => isIn(text));
  return workflows.filter((workflow) => actorsOf(workflow).includes(party) || names(workflow));
}

export const NO_FLOW =
  'No flow was found in the PRD. To get one drawn, number its steps under a heading such as "Flow: Book a room", or write it as Given/When/Then.';

function figuresIn(text: string): string[] {
  return (text.match(/\d+(?:[.,]\d+)*/g) ?? []).map((figure) => figure.replace(/[.,]/g, ''));
}

/** A limit or a time that no input states contradicts them, or was made up. */
export function unfoundedFigures({ workflows, timing, jobs }: Process, inputs: string): string[] {
  const stated = new Set(figuresIn(inputs));
  const texts = workflows.flatMap((workflow) => [
    ...[...workflow.steps, ...workflow.timing].map(({ text }) => text),
    ...branchesOf(workflow).flatMap(({ condition, text }) => [condition, text]),
    ...workflow.preconditions,
    ...workflow.postconditions,
    ...workflow.success_criteria,
  ]);
  return [...new Set([...texts, ...[...timing, ...jobs].map(({ text }) => text)])]
    .filter((text) => figuresIn(text).some((figure) => !stated.has(figure)))
    .map((text) => `Neither the PRD nor the brief has the figure in "${text}". Check it.`);
}
