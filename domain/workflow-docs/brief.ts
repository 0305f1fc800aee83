import { z } from 'zod';
import { messageOf, unprocessable } from '../errors.js';
import { describeIssues } from '../schema-issues.js';
import { keywordsOf, likeness } from './derive/words.js';
import { descendants, readOutline } from './prd/outline.js';
import type { Role } from './prd/roles.js';
import type { Feature } from './process.js';

export interface Brief {
  product: string | undefined;
  problem: string | undefined;
  audience: string[];
  goals: string[];
  features: Feature[];
  constraints: string[];
}

export interface Settings {
  lang: string;
  author: string | undefined;
}

export const NORMALIZE_STEP = 'Run the normalize step (`prodo normalize`)';

const texts = z.array(z.string().trim()).default([]);
const contracts = z
  .array(z.object({ id: z.string().trim().min(1), text: z.string().trim() }))
  .default([]);

const normalizedBriefSchema = z.object({
  product_name: z.string().trim().optional(),
  problem: z.string().trim().optional(),
  audience: texts,
  goals: texts,
  core_features: texts,
  constraints: texts,
  contracts: z.object({ core_features: contracts }).optional(),
});

const settingsSchema = z.object({
  lang: z.string().trim().nullish(),
  author: z.string().trim().nullish(),
});

function parseJson<Value>(
  schema: z.ZodType<Value>,
  text: string,
  path: string,
  step: string,
): Value {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw unprocessable(
      'invalid_json',
      `${path} is not valid JSON (${messageOf(error)}). ${step}.`,
    );
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw unprocessable(
    'invalid_input',
    `${path} has the wrong shape (${describeIssues(parsed.error)}). ${step}.`,
  );
}

export function parseNormalizedBrief(text: string, path: string): Brief {
  const brief = parseJson(normalizedBriefSchema, text, path, `${NORMALIZE_STEP} again`);
  const contracted = brief.contracts?.core_features ?? [];
  const numbered = brief.core_features.map((name, index) => ({ id: `F${index + 1}`, text: name }));
  const features = contracted.length > 0 ? contracted : numbered;
  return {
    product: brief.product_name || undefined,
    problem: brief.problem || undefined,
    audience: brief.audience.filter(Boolean),
    goals: brief.goals.filter(Boolean),
    features: features.map(({ id, text }) => ({ id, name: text || id })),
    constraints: brief.constraints.filter(Boolean),
  };
}

export function parseSettings(text: string, path: string): Settings {
  const { lang, author } = parseJson(settingsSchema, text, path, 'Correct or delete it');
  return { lang: lang || 'en', author: author || undefined };
}

/** Normalizing may reword an entry, so only one that shares few words with all others is lost. */
function withoutCounterpart(entries: string[], others: string[]): string[] {
  const known = others.map(keywordsOf);
  return entries.filter((entry) => {
    const words = keywordsOf(entry);
    return words.size > 0 && !known.some((other) => likeness(words, other) > 0.5);
  });
}

/** The entries that stand in only one of `brief.md` and the normalized brief. */
export function briefDifferences(markdown: string, brief: Brief): string[] {
  const blocks = descendants(readOutline(markdown));
  const normalized: [Role, string[]][] = [
    ['title', brief.product ? [brief.product] : []],
    ['features', brief.features.map(({ name }) => name)],
    ['personas', brief.audience],
    ['goals', brief.goals],
    ['constraints', brief.constraints],
  ];
  return normalized.flatMap(([role, entries]) => {
    const section = blocks.find((block) => block.kind === 'heading' && block.role === role);
    const written = section?.children.map(({ text }) => text) ?? [];
    const all = section ? descendants(section).map(({ text }) => text) : entries;
    return [...withoutCounterpart(written, entries), ...withoutCounterpart(entries, all)];
  });
}
