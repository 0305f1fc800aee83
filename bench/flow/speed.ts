import { runCli } from '../../test/support/cli.js';
import { tempFolder } from '../../test/support/folder.js';
import { timed } from '../support/report.js';

const METHODS_PER_FILE = 25;

/** Module n builds and runs modules 2n+1 and 2n+2, so every file is reached. */
function childrenOf(index: number, count: number): number[] {
  return [2 * index + 1, 2 * index + 2].filter((child) => child < count);
}

const steps = Array.from({ length: METHODS_PER_FILE }, (_, step) => step);

const WRITERS = {
  py: (index: number, children: number[]) => [
    ...children.map((child) => `from part${child} import Part${child}`),
    `class Part${index}:`,
    '    def run(self, rows):',
    ...steps.map((step) => `        rows = self.step${step}(rows)`),
    ...children.map((child) => `        Part${child}().run(rows)`),
    ...steps.map(
      (step) => `    def step${step}(self, rows):\n        return [row.strip() for row in rows]`,
    ),
  ],
  ts: (index: number, children: number[]) => [
    ...children.map((child) => `import { Part${child} } from './part${child}';`),
    `export class Part${index} {`,
    '  run(rows: string[]) {',
    ...steps.map((step) => `    rows = this.step${step}(rows);`),
    ...children.map((child) => `    new Part${child}().run(rows);`),
    '  }',
    ...steps.map(
      (step) => `  step${step}(rows: string[]) {\n    return rows.map((row) => row.trim());\n  }`,
    ),
    '}',
  ],
};

/** Seconds that a new `plenum flow` process takes for a generated feature of `count` files. */
export async function secondsToDraw(
  extension: keyof typeof WRITERS,
  count: number,
): Promise<number> {
  const files = Array.from({ length: count }, (_, index) => [
    `part${index}.${extension}`,
    WRITERS[extension](index, childrenOf(index, count)).join('\n'),
  ]);
  const folder = tempFolder(Object.fromEntries(files));
  const names = files.map(([name]) => name);
  const args = [
    'flow',
    '--json',
    '--max-depth',
    '20',
    '--entry',
    `${names[0]}:run`,
    '--files',
    ...names,
  ];
  try {
    const milliseconds = await timed(async () => {
      const { stdout, stderr } = await runCli(args, { cwd: folder.root });
      const drawn = JSON.parse(String(stdout)).diagrams?.[0].message_count;
      if (drawn !== 2 * (count - 1)) throw new Error(`${drawn} messages were drawn. ${stderr}`);
    });
    return milliseconds / 1000;
  } finally {
    folder.remove();
  }
}
