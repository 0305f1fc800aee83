import { tooLarge } from '../../errors.js';
import type { Brief } from '../brief.js';
import { branchesOf } from '../graph.js';
import { fieldOf, labelOf, withoutNumbering } from '../prd/labels.js';
import { inScope, lineage, readOutline, type Block } from '../prd/outline.js';
import { tidy } from '../prd/sentences.js';
import type { Gap, Process, Timing, Workflow } from '../process.js';
import { share } from './events.js';
import { isRequirement, mapFeatures, type FeatureMap } from './features.js';
import { flowsUnder } from './find-flows.js';
import type { Found } from './found.js';
import { Parties } from './parties.js';
import { integrationsOf, personasOf, productNameOf, statementsOf, visionOf } from './product.js';
import { scenariosIn } from './scenarios.js';
import { stateMachinesOf } from './states.js';
import { asidesOf, unreadParts } from './unread.js';
import { ownerOf, workflowOf } from './workflow.js';

const MAX_WORKFLOWS = 500;
const MAX_STEPS = 1000;
const MAX_LINES = 10_000;

const TIME =
  /\b(?:within|after|every|for) \d[\d.,]* ?(?:working |business )?(?:ms|(?:milli)?seconds?|minutes?|hours?|days?|weeks?|months?)\b/i;

export interface Sources {
  prd: string;
  brief: Brief | undefined;
  /** For a PRD without a title. */
  fallbackName: string;
}

function assertAtMost(limit: number, count: number, what: string): void {
  if (count <= limit) return;
  const detail = `The PRD has ${count} ${what}, over the limit of ${limit}. Split it.`;
  throw tooLarge('limit_exceeded', detail, { limit });
}

function timesIn(lines: { text: string }[]): Timing[] {
  return lines.flatMap(({ text }) => {
    const when = TIME.exec(text)?.[0];
    return when ? { when: tidy(when), text } : [];
  });
}

function linesOf({ steps, given = [], drawing }: Found): number[] {
  const details = steps.flatMap((step) => step.details);
  return [drawing ?? [], steps, given, details].flat().map(({ line }) => line);
}

function lineOf(found: Found): number {
  return linesOf(found)[0] ?? 0;
}

/** Each line is drawn once: as changes of state, in a scenario, or in a flow that has other lines too. */
function orderedIn(root: Block, ofStates: Set<number>): Found[] {
  const scenarios = scenariosIn(inScope(root));
  const taken = new Set([...ofStates, ...scenarios.flatMap(linesOf)]);
  const flows = flowsUnder(root).filter(
    (flow) => share(linesOf(flow), (line) => taken.has(line)) <= 0.5,
  );
  const inFlows = new Set(flows.flatMap(linesOf));
  const others = scenarios.filter((each) => each.given?.length || !inFlows.has(lineOf(each)));
  return [...flows, ...others].sort((a, b) => lineOf(a) - lineOf(b));
}

function workflowsOf(found: Found[], parties: Parties, { featuresOf }: FeatureMap): Workflow[] {
  assertAtMost(MAX_WORKFLOWS, found.length, 'flows and scenarios');
  assertAtMost(MAX_LINES, found.flatMap(({ steps }) => steps).length, 'steps');
  const flows = found.filter((each) => !each.drawing && !each.isExcerpt && !each.given);
  const owners = flows.map(ownerOf);
  const workflows = found.map((each) => {
    assertAtMost(MAX_STEPS, each.steps.length, 'steps in one flow');
    const own = ownerOf(each);
    const rivals = owners.filter((owner) => owner === own).length;
    const workflow = workflowOf(each, rivals === (each.drawing ? 0 : 1), parties);
    const actions = [...workflow.steps.filter(({ fork }) => !fork), ...branchesOf(workflow)];
    return { ...workflow, timing: timesIn(actions), features: featuresOf(each.block ?? each.home) };
  });
  return workflows.map((workflow) => {
    const namesakes = workflows.filter(({ name }) => name === workflow.name);
    const place = `${namesakes.indexOf(workflow) + 1} of ${namesakes.length}`;
    return namesakes.length > 1 ? { ...workflow, name: `${workflow.name} (${place})` } : workflow;
  });
}

/** Only a brief says which features there must be a flow for. */
function briefGaps({ features }: Brief, workflows: Workflow[], blocks: Block[]): Gap[] {
  const covered = new Set(workflows.flatMap((workflow) => workflow.features));
  const tags = new Set(blocks.flatMap((block) => block.tags));
  const undrawn = features.map(({ id }) => id).filter((id) => !covered.has(id));
  const unknown = [...tags].filter((tag) => !features.some(({ id }) => id === tag));
  const ask = (subjects: string[], text: string): Gap[] =>
    subjects.map((subject) => ({ subject, text }));
  return [
    ...ask(undrawn, 'What are its steps? No flow has its tag or its name.'),
    ...ask(unknown, 'Which feature is this? The PRD uses the tag, but the brief does not have it.'),
  ];
}

/** What has a `text` is known by its line, since another line may have the same words. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [tidy(value)];
  return Object.entries(value ?? {}).flatMap(([key, it]) => (key === 'text' ? [] : textsIn(it)));
}

function hasWords({ text, isTitle, children }: Block, words: Set<string>): boolean {
  if (isTitle && children.length > 0) return false;
  const name = isTitle ? labelOf(text)?.rest || withoutNumbering(text) : text;
  return [text, name, fieldOf(text)?.value || text].some((it) => words.has(tidy(it)));
}

/** What the PRD itself puts in order, in its own words. */
export function deriveProcess({ prd, brief, fallbackName }: Sources): Process {
  const root = readOutline(prd);
  const blocks = inScope(root);
  assertAtMost(MAX_LINES, blocks.length, 'paragraphs, list items and table rows');
  // A PRD that was only scaffolded repeats the brief's goals and features under every heading.
  const { goals = [], features = [], constraints = [], audience = [] } = brief ?? {};
  const inBrief = new Set([...goals, ...features.map(({ name }) => name)].map(tidy));
  const own = blocks.filter(({ text }) => !inBrief.has(tidy(text)));
  const isOwn = (text: string): boolean => !inBrief.has(text);

  const product = brief?.product ?? productNameOf(root) ?? fallbackName;
  const personas = personasOf(own, audience);
  const integrations = integrationsOf(own).filter(({ name, purpose }) => isOwn(purpose ?? name));
  const featureMap = mapFeatures(own, features.length > 0 ? features : undefined);
  const parties = new Parties(product, personas, integrations);
  const { machines, lines: ofStates } = stateMachinesOf(own);
  const found = orderedIn(root, ofStates);
  const workflows = workflowsOf(found, parties, featureMap);
  const branches = workflows.flatMap(branchesOf);
  const drawn = new Set([
    ...found.filter(({ saysMore }) => !saysMore).flatMap(linesOf),
    ...branches.map(({ line }) => line),
  ]);
  const requirements = featureMap.requirements(drawn);
  const process: Process = {
    product,
    vision: visionOf(own) ?? brief?.problem ?? null,
    goals: goals.length > 0 ? goals : statementsOf(own, 'goals'),
    constraints:
      constraints.length > 0 ? constraints : statementsOf(own, 'constraints').filter(isOwn),
    features: featureMap.features,
    requirements,
    personas,
    workflows,
    jobs: [],
    integrations,
    state_machines: machines,
    timing: timesIn(requirements),
    error_handling: [],
    gaps: brief ? briefGaps(brief, workflows, blocks) : [],
  };
  // Some parts of the document have the line that they are from, and others only its words.
  const inRows = own.filter((block) => isRequirement(block) && !/[:：]$/.test(block.text));
  const cited = [...machines, ...requirements, ...inRows].map(({ line }) => line);
  const lines = new Set([...drawn, ...ofStates, ...cited]);
  const words = new Set([...inBrief, ...textsIn(process)]);
  // A detail, a branch and a drawing are shown with everything under them.
  const details = found.flatMap(({ steps }) => steps.flatMap((step) => step.details));
  const whole = new Set([...details, ...branches].map(({ line }) => line));
  const fences = new Set(blocks.filter(({ source }) => source && words.has(tidy(source))));
  const isShown = (block: Block): boolean =>
    lineage(block).some((it) => (it.source ? fences.has(it) : whole.has(it.line))) ||
    (block.kind !== 'code' && (lines.has(block.line) || hasWords(block, words)));
  return { ...process, unread: unreadParts(root, isShown), asides: asidesOf(root) };
}
