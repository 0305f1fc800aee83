import type {
  Assignment,
  Declaration,
  Definition,
  FunctionDefinition,
  Import,
  Outline,
  Place,
} from './outline.js';

/** Says where a name is declared. */
export interface Checker {
  /** Empty if it has no answer. `outside` stands for a module, or a place that is not listed. */
  declarationsOf(name: Place): Promise<(Place | 'outside')[]>;
}

export interface Answer {
  declarations: Declaration[];
  /** The checker knows the name as something outside the listed files. */
  outside: boolean;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The listed files, indexed, with a type checker that is asked each question once. */
export class Feature {
  private readonly outlines: Map<string, Outline>;
  private readonly definitions: Map<string, Definition[]>;
  private readonly assignments: Map<string, Assignment[]>;
  private readonly answers = new Map<string, Answer>();

  constructor(
    outlines: Outline[],
    private readonly checker: Checker,
    /** The method names of the language's built-in types. */
    readonly builtinMethods: ReadonlySet<string>,
  ) {
    this.outlines = new Map(outlines.map((outline) => [outline.file, outline]));
    this.definitions = groupBy(
      outlines.flatMap((outline) => outline.definitions),
      (definition) => definition.name,
    );
    this.assignments = groupBy(
      outlines.flatMap((outline) => outline.assignments),
      (assignment) => assignment.target.name,
    );
  }

  async ask({ file, offset }: Place): Promise<Answer> {
    const key = `${offset}:${file}`;
    const known = this.answers.get(key);
    if (known) return known;
    const places = await this.checker.declarationsOf({ file, offset });
    const declarations = places.flatMap((place) =>
      place === 'outside'
        ? []
        : (this.outlines.get(place.file)?.declarations.get(place.offset) ?? []),
    );
    const answer = {
      declarations: [...new Set(declarations)],
      outside: places.includes('outside'),
    };
    this.answers.set(key, answer);
    return answer;
  }

  defines(name: string): boolean {
    return this.definitions.has(name);
  }

  /** The methods of that name that have a body: one for each listed class that defines it. */
  implementationsOf(name: string): FunctionDefinition[] {
    return (this.definitions.get(name) ?? []).filter(
      (definition): definition is FunctionDefinition =>
        definition.kind === 'function' &&
        definition.owner?.methods.get(name) === definition &&
        !definition.abstract,
    );
  }

  assignmentsTo(name: string): Assignment[] {
    return this.assignments.get(name) ?? [];
  }

  importOf(file: string, localName: string): Import | undefined {
    return this.outlines.get(file)?.imports.get(localName);
  }

  /** What an `__init__.py` or `index.ts` that is not listed could re-export under that name. */
  exportsBelow(folder: string, name: string): Definition[] {
    return (this.definitions.get(name) ?? []).filter(
      ({ within, file }) =>
        within.length === 0 && (folder === '.' || `/${file}`.includes(`/${folder}/`)),
    );
  }
}
