import { z } from 'zod';
import { messageOf, type PlenumError, unprocessable } from '../errors.js';
import { readFraction } from '../quorum.js';
import { describeIssues } from '../schema-issues.js';
import { parseYamlFile } from '../yaml.js';

export const TEMPLATE_NAME = /^[\p{L}\p{N}_-]+$/u;

const identifier = z.string().regex(TEMPLATE_NAME, 'expected one word of letters, digits, _ and -');

const share = z.union([z.string(), z.number()]).transform((written, context) => {
  const result = readFraction(written);
  if (!result) context.addIssue('expected a share above 0 and up to 1, such as 2/3 or 0.5');
  return result ?? z.NEVER;
});

const phaseSchema = z.strictObject({
  goal: z.string().trim().default(''),
  instructions: z.string().trim().default(''),
  voting: z.boolean().default(false),
  next_phase: identifier.nullable().default(null),
  threshold_ready: share.prefault('2/3'),
  human_required: z.boolean().default(true),
  allow_agent_votes: z.boolean().default(true),
  promote_to: identifier.nullable().default(null),
});

const description = { name: z.string().optional(), description: z.string().optional() };
const mapForm = z.strictObject({ ...description, phases: z.record(identifier, phaseSchema) });
const listForm = z.strictObject({
  ...description,
  phases: z.array(phaseSchema.extend({ name: identifier })),
});

export type PhaseInput = z.input<typeof phaseSchema>;
export type Phase = z.output<typeof phaseSchema> & { name: string };

export interface Template {
  name: string;
  /** A discussion starts in the first. */
  phases: [Phase, ...Phase[]];
}

function invalidTemplate(source: string, fault: string): PlenumError {
  return unprocessable(
    'invalid_template',
    `The template ${source} is broken: ${fault}. Correct it.`,
  );
}

/** `source` names the template in an error. */
export function defineTemplate(name: string, definition: unknown, source = name): Template {
  const isList = Array.isArray((definition as { phases?: unknown } | null)?.phases);
  const { data, error } = (isList ? listForm : mapForm).safeParse(definition);
  if (error) throw invalidTemplate(source, describeIssues(error));
  const [first, ...rest] = Array.isArray(data.phases)
    ? data.phases
    : Object.entries(data.phases).map(([key, phase]) => ({ name: key, ...phase }));
  if (!first) throw invalidTemplate(source, 'it has no phases');
  const phases: Template['phases'] = [first, ...rest];
  for (const phase of phases) {
    const fault = faultOf(phase, phases);
    if (fault) throw invalidTemplate(source, `phase ${phase.name} ${fault}`);
  }
  return { name, phases };
}

function faultOf(phase: Phase, phases: Phase[]): string | undefined {
  const others = phases.filter((other) => other !== phase).map(({ name }) => name);
  if (others.includes(phase.name)) return 'is listed twice';
  if (phase.next_phase && !others.includes(phase.next_phase)) {
    return `has the next_phase ${phase.next_phase}, which is none of the other phases`;
  }
  if (phase.promote_to && !phase.voting) return 'has promote_to, but not "voting: true"';
  if (!phase.human_required && !phase.allow_agent_votes) {
    return 'lets agents pass it alone, but does not count their votes';
  }
  return undefined;
}

export function parseTemplate(name: string, yaml: string, path: string): Template {
  let definition: unknown;
  try {
    definition = parseYamlFile(yaml);
  } catch (error) {
    throw invalidTemplate(path, messageOf(error));
  }
  return defineTemplate(name, definition, path);
}
