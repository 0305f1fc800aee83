import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { outputFormat } from '../../../adapters/models/output-format.js';
import { answerSchema } from '../../../domain/participant/answer.js';
import { wordingSchema } from '../../../domain/round/wording.js';
import { processSchema } from '../../../domain/workflow-docs/process.js';

const SCHEMAS = { answerSchema, processSchema, wordingSchema };

/** What both Anthropic and OpenAI take in a schema for structured output. */
const KEYWORDS = 'type properties required additionalProperties items enum anyOf description'.split(
  ' ',
);

function nodesOf(node, depth = 1) {
  const inner = [
    ...Object.values(node.properties ?? {}),
    node.items ?? [],
    ...(node.anyOf ?? []),
  ].flat();
  return [{ node, depth }, ...inner.flatMap((each) => nodesOf(each, depth + 1))];
}

test.each(Object.entries(SCHEMAS))("%s is within the providers' stated limits", (_, schema) => {
  const { jsonSchema, strict } = outputFormat(schema);
  const nodes = nodesOf(jsonSchema);
  const keywords = nodes.flatMap(({ node }) => Object.keys(node));
  expect(keywords.filter((keyword) => !KEYWORDS.includes(keyword))).toEqual([]);
  // Closed objects with no optional key, which also meets Anthropic's limit on those.
  expect([jsonSchema.type, strict]).toEqual(['object', true]);
  expect(
    nodes.filter(({ node }) => node.anyOf || Array.isArray(node.type)).length,
  ).toBeLessThanOrEqual(16);
  expect(Math.max(...nodes.map(({ depth }) => depth))).toBeLessThanOrEqual(10);
  expect(nodes.length).toBeLessThanOrEqual(5000);
});

test('these are all the schemas that a model is asked for', () => {
  const sources = globSync('{activities,adapters}/**/*.ts').map((path) =>
    readFileSync(path, 'utf8'),
  );
  const used = sources.flatMap(
    (source) => source.match(/(?<=\.generate\(\{[^}]*schema: )\w+/g) ?? [],
  );
  expect(used.toSorted()).toEqual(Object.keys(SCHEMAS));
});
