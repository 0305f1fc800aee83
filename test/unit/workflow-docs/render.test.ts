import { describe, expect, test } from 'vitest';
import { markdown, splitFrontMatter } from '../../../domain/markdown.js';
import { processSchema, type Process } from '../../../domain/workflow-docs/process.js';
import { renderOutput } from '../../../domain/workflow-docs/render/render.js';
import { derive, deriveKites, HEADER, STYLES } from '../../fixtures/workflow-docs/project.js';
import { parseProblems } from '../../support/mermaid.js';

function render(process: Process, templates = {}) {
  const { files, warnings } = renderOutput(process, { header: HEADER, author: 'Ann', templates });
  return { files: Object.fromEntries(files.map(({ name, text }) => [name, text])), warnings };
}

const h2s = (document: string) => document.match(/(?<=^## ).*/gm);
const section = (document: string, heading: string) =>
  document.split(`\n## ${heading}\n`)[1].split('\n## ')[0].trim();

async function expectAllParse(files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    const sources = name.endsWith('.mmd')
      ? [text]
      : (text.match(/(?<=```mermaid\n)[^]*?(?=```)/g) ?? []);
    for (const source of sources) expect(await parseProblems(source), name).toEqual([]);
  }
}

describe('the example', () => {
  const process = deriveKites();
  const { files } = render(process);
  const { 'workflow.md': document, ...diagrams } = files;

  test('has only the sections with something to say, and each diagram in its place', () => {
    expect(h2s(document)).toEqual([
      'Executive Summary',
      'User Personas & Goals',
      'Primary Workflows',
      'Integration Points',
      'State Machines',
      'Questions for the Author',
      'Coverage',
    ]);
    expect(Object.keys(diagrams)).toEqual([
      'workflow.mmd',
      'sequence-pay-a-deposit-refund-on-return-50.mmd',
      'sequence-pick-up-a-kite.mmd',
      'sequence-return-a-kite.mmd',
      'state-booking.mmd',
    ]);
    expect(section(document, 'Primary Workflows').match(/^flowchart TD$/gm)).toHaveLength(4);
    expect(section(document, 'Primary Workflows')).toContain(files['sequence-return-a-kite.mmd']);
    expect(section(document, 'State Machines')).toContain(files['state-booking.mmd']);
  });

  test('lists each requirement under its feature, with its line', () => {
    expect(section(document, 'Coverage')).toContain(
      '| F3 Pick up a kite | Flow 3: Pick up a kite | FR-04: A pickup code works only once. (line 24) |',
    );
  });

  test('has no message from a party to itself', () => {
    const messages = [...document.matchAll(/^ +(\w+)->>(\w+):/gm)];
    expect(messages.length).toBeGreaterThan(5);
    expect(messages.filter(([, from, to]) => from === to)).toEqual([]);
  });

  test('numbers the steps alike in the text, the flowchart and the sequence diagram', () => {
    for (const [index, { text }] of process.workflows[1].steps.entries()) {
      expect(document).toContain(`${index + 1}. ${text}`);
      expect(files['workflow.mmd']).toContain(`${index + 1} · ${text}`);
      expect(files['sequence-pay-a-deposit-refund-on-return-50.mmd']).toContain(
        `${index + 1} · ${text}`,
      );
    }
    expect(files['workflow.mmd'].match(/^ +subgraph /gm)).toHaveLength(4);
  });

  test('every diagram parses in Mermaid 11 and 13', () => expectAllParse(files));
});

test.each(Object.entries(STYLES))('every diagram of %s parses in Mermaid 11 and 13', (_, prd) =>
  expectAllParse(render(derive(prd)).files),
);

test('a thin PRD gets its features listed, and no diagram that it gives no ground for', () => {
  const { files } = render(derive(STYLES.thin));
  expect(Object.keys(files)).toEqual(['workflow.md', 'workflow.mmd']);
  expect(files['workflow.mmd']).not.toContain('-->');
  expect(section(files['workflow.md'], 'Coverage')).toContain(
    'Features: Weather alerts · Shared baskets',
  );
});

test("a model's steps are numbered along the happy path, then those that only a branch leads to", () => {
  const process: Process = processSchema.parse(deriveKites());
  const workflow = process.workflows[2];
  workflow.steps.splice(1, 0, {
    ...workflow.steps[0],
    id: 'waiver',
    text: 'The visitor signs',
    next: 's4',
  });
  workflow.decisions[0].next = 'waiver';
  const { files } = render(process);
  expect(files['workflow.md']).toContain('6. The visitor signs (line 85) → Step 4');
  expect(files['workflow.mmd']).toContain('W3Branch1 --> W3Step6');
  expect(files['sequence-pick-up-a-kite.mmd']).toMatch(/6 · The visitor signs\n +end/);
});

test('a process that a model gave to release 0.3.0, with no lines, is still rendered', () => {
  const process = JSON.parse(JSON.stringify(processSchema.parse(deriveKites())), (key, value) =>
    key === 'line' ? undefined : key === 'source' ? null : value,
  );
  const document = render(process).files['workflow.md'];
  expect(document).toContain('1. The visitor chooses a time slot\n');
  expect(document).not.toMatch(/undefined|null/);
});

test('text stays text in the document', () => {
  const text = '<b>a</b> | [x](y) *z* `c`\n## Gaps';
  const process: Process = JSON.parse(JSON.stringify(deriveKites()), (key, value) =>
    [
      'name',
      'text',
      'condition',
      'product',
      'vision',
      'purpose',
      'when',
      'subject',
      'trigger',
    ].includes(key)
      ? text
      : value,
  );
  const { files } = render(process);
  const html = markdown.render(splitFrontMatter(files['workflow.md']).body);
  expect(html).not.toMatch(/<b>|href="y"|<em>z|<code>c/);
  expect(html.match(/<h2>/g)).toHaveLength(7);
  expect(html).toContain('<td>&lt;b&gt;a&lt;/b&gt; | [x](y) *z* `c` ## Gaps</td>');
  expect(Object.keys(files).filter((name) => name.startsWith('sequence-'))).toHaveLength(3);
});

test('keeps every diagram within what Mermaid 11 draws', async () => {
  const flowOf = (steps: number, index: number) =>
    `### Flow ${index}: Part ${index}\n${'1. The user acts\n'.repeat(steps)}`;
  const { files, warnings } = render(derive([249, 249, 600].map(flowOf).join('\n')));
  expect(Object.keys(files).filter((name) => name.startsWith('workflow'))).toEqual([
    'workflow.md',
    'workflow.mmd',
    'workflow-2.mmd',
  ]);
  expect(warnings).toEqual([
    expect.stringContaining('"Flow 2: Part 2" is too large'),
    expect.stringContaining('goes on in 1 more'),
  ]);
  expect(files['workflow.md']).toContain('600. The user acts');
  await expectAllParse(files);
});

describe("a project's templates", () => {
  const document = [
    '# Template',
    '## 1. Document Control\n\n| Date | Author | File |\n|-|-|-|\n| {{date}} | {{author}} | {{flow-name}}.mmd |\n\n---',
    '## 2. Edge Cases\n\n- {{Failure scenario}}',
    '## 3. Ablauf\n\n{{workflows}}',
    '## 4. Notes\n\n- Ask the harbour master.\n- {{More notes}}\n\n```\n## Not a heading\n```',
  ].join('\n\n');
  const flowchart =
    'flowchart LR\n%% By {{author}}\nA --> B[[F1] Sample]\nclassDef step fill:#fff;';
  const { files } = render(deriveKites(), { document, flowchart });
  const text = files['workflow.md'];

  test('keep their headings in order, and are filled in', () => {
    expect(h2s(text)?.slice(0, 4)).toEqual([
      '1. Document Control',
      '2. Edge Cases',
      '3. Ablauf',
      '4. Notes',
    ]);
    expect(section(text, '1. Document Control')).toMatch(
      /\| 2030-01-11 \| Ann \| workflow.mmd \|$/,
    );
    expect(section(text, '2. Edge Cases')).toContain('is damaged');
    expect(section(text, '3. Ablauf')).toContain('1. The visitor chooses a time slot');
    expect(section(text, '3. Ablauf')).not.toContain('| The kite is damaged');
    expect(text).toContain('- Ask the harbour master.');
    expect(text).not.toContain('{{');
  });

  const sectionOf = (heading: string, body: string) =>
    section(
      render(deriveKites(), { document: `## ${heading}\n\n${body}` }).files['workflow.md'],
      heading,
    );

  test.each([
    'Personal data',
    'Integration test plan',
    'Decision log',
    'Performance review',
    'Timeline of the launch',
    'Coverage of the insurance',
    'Exceptional offers',
  ])('keep the text of their own section "%s"', (heading) => {
    expect(sectionOf(heading, 'Our text.')).toBe('Our text.');
  });

  test.each([
    ['User Personas & Goals', '| Persona |'],
    ['External Integrations', '| System |'],
    ['Integration Points', '| System |'],
    ['Timeline Considerations', '| Where |'],
    ['Error Handling Strategy', '| Failure |'],
    ['Traceability Matrix', '| Workflows |'],
    ['Decision Points', 'is a beginner'],
    ['Edge Cases & Exceptions', 'is damaged'],
    ['Performance Notes', '1 minute'],
    ['Performance Metrics', '1 minute'],
    ['Integration Details', '| System |'],
    ['Error Handling Approach', '| Failure |'],
    ['Coverage Report', '| Workflows |'],
    ['Timeline of Events', '| Where |'],
    ['Exceptional Cases', 'is damaged'],
    ['Persona Workflows', '| Persona |'],
  ])('have "%s" filled', (heading, expected) => {
    expect(sectionOf(heading, 'A sample.')).toContain(expected);
  });

  test.each([
    [
      'Vorher.\n\n{{integrations}}\n\nNachher, {{author}}.',
      /^Vorher\.\n\n\| System [^]*\|\n\nNachher, Ann\.$/,
    ],
    ['Offen: {{ gaps }}', /^Offen:\n\n- \*\*Flow 1/],
    ['- {{gaps}}\n- {{A hint}}', /^- \*\*Flow 1[^]*\(line 101\)$/],
    ['{{gaps}}\n{{ personas }}', /^- \*\*Flow 1[^]*\n\n\| Persona /],
    ['{{system_workflows}}', /^_None found in the PRD\._$/],
  ])('keep the text beside a placeholder, and have each one filled: %j', (body, expected) => {
    expect(sectionOf('Lücken', body)).toMatch(expected);
  });

  test('are followed by what they have no place for', () => {
    expect(h2s(text)).toEqual(expect.arrayContaining(['Coverage', 'Questions for the Author']));
    expect(h2s(text)).not.toContain('Primary Workflows');
  });

  test('give the flowchart its direction, styles and comments', async () => {
    expect(files['workflow.mmd']).toMatch(
      /^flowchart LR\n[^]*classDef step fill:#fff\n[^]*%% By Ann/,
    );
    expect(files['workflow.mmd']).not.toContain('Sample');
    await expectAllParse(files);
  });
});
