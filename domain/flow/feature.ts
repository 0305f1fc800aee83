import {
  attachmentsIn,
  mayBeFastifys,
  providersIn,
  tokenOf,
  type Supplied,
} from './frameworks/injection.js';
import type { Names } from './names.js';
import {
  calleeName,
  type Assignment,
  type Call,
  type ClassDefinition,
  type Declaration,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Member,
  type Outline,
  type Place,
  type Reference,
  type Variable,
} from './outline.js';

/** Says where a name is declared. */
export interface Checker {
  /** Empty if it has no answer. `outside` stands for a module, or a place that is not listed. */
  declarationsOf(name: Place): Promise<(Place | 'outside')[]>;
  /** For a member of an object literal: the members of types that it is written to fill. */
  membersFilledBy?(member: Place): Promise<(Place | 'outside')[]>;
}

export interface Answer {
  declarations: Declaration[];
  /** The checker knows the name as something outside the listed files. */
  outside: boolean;
}

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The files that were read, indexed, with a type checker that is asked each question once. */
export class Feature {
  /** The interfaces by which the project adds to a package's types. */
  readonly augmentations: ClassDefinition[];
  private readonly outlines: Map<string, Outline>;
  private readonly definitions: Map<string, Definition[]>;
  private readonly assignments: Map<string, Assignment[]>;
  private readonly calls: Map<string, Call[]>;
  private readonly members: Map<string, Member[]>;
  private readonly providers: Map<string, Supplied[]>;
  private readonly attachments: Map<string, Supplied[]>;
  private readonly givenNames: Set<string>;
  private readonly plainFields: Set<string>;
  private readonly answers = new Map<string, Answer>();

  constructor(
    outlines: Outline[],
    readonly names: Names,
    private readonly checker: Checker,
    /** The method names of the language's built-in types. */
    readonly builtinMethods: ReadonlySet<string>,
    /** Throws `OutOfTime` when the time is up. Work that asks the checker nothing calls it too. */
    readonly keepTime: () => void,
  ) {
    const index = <Item>(
      itemsIn: (outline: Outline) => Item[],
      nameOf: (item: Item) => string,
    ): Map<string, Item[]> => groupBy(outlines.flatMap(itemsIn), nameOf);
    const byName = ({ name }: { name: string }): string => name;
    this.outlines = new Map(outlines.map((outline) => [outline.file, outline]));
    this.definitions = index<Definition>(({ definitions }) => definitions, byName);
    this.augmentations = outlines.flatMap(({ definitions }) =>
      definitions.filter((one): one is ClassDefinition => one.kind === 'class' && !!one.augments),
    );
    this.assignments = index(
      ({ assignments }) => assignments,
      ({ target }) => target.name,
    );
    this.calls = index(({ calls }) => calls, calleeName);
    this.members = index<Member>(({ members }) => members, byName);
    this.providers = index<Supplied>(providersIn, byName);
    this.attachments = index<Supplied>(attachmentsIn, byName);
    this.givenNames = new Set([
      ...outlines.flatMap(({ names }) => [...names]),
      ...this.attachments.keys(),
    ]);
    const declared = outlines.flatMap(({ declarations }) => [...declarations.values()]);
    this.plainFields = new Set(
      declared.filter((one) => one.kind === 'variable' && one.fieldOf).map(byName),
    );
  }

  ask(name: Place): Promise<Answer> {
    return this.answer('declarationsOf', name);
  }

  /** Whether the code gives that name to a member, or to anything at the top of a file. */
  knows(name: string): boolean {
    return this.givenNames.has(name);
  }

  hasPlainField(name: string): boolean {
    return this.plainFields.has(name);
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

  /** The getters and setters of that name. */
  accessorsOf(name: string): FunctionDefinition[] {
    return (this.definitions.get(name) ?? []).filter(
      (one): one is FunctionDefinition => one.kind === 'function' && one.getter,
    );
  }

  /** The calls, anywhere, that are written with that name. */
  callsNamed(name: string): Call[] {
    return name === '' ? [] : (this.calls.get(name) ?? []);
  }

  providersFor(variable: Variable): Expression[] {
    return (this.providers.get(tokenOf(variable) ?? '') ?? []).map(({ value }) => value);
  }

  /** What a framework adds under that name; with `object`, only what that may have. */
  attachedAs(name: string, object?: Expression): Expression[] {
    return (this.attachments.get(name) ?? [])
      .filter(({ onFastify }) => !onFastify || !object || mayBeFastifys(object, this.names))
      .map(({ value }) => value);
  }

  /** What object literals hold for this member of a type. */
  async fillersOf(declared: Declaration): Promise<Expression[]> {
    const fillers: Expression[] = [];
    for (const member of this.members.get(declared.name) ?? []) {
      const { declarations } = await this.answer('membersFilledBy', member);
      if (declarations.includes(declared)) fillers.push(member.value);
    }
    return fillers;
  }

  /** What a name could be that is imported through an `__init__.py` or `index.ts` that was not read. */
  reexportsAs(reference: Reference): Definition[] {
    const imported = this.names.resolve(reference.receiver ?? reference);
    if (imported.kind !== 'import' || !this.names.isGap(imported)) return [];
    const destination = this.names.destinationOf(imported);
    if (!('path' in destination) || (reference.receiver && imported.name)) return [];
    const folder = destination.path.replace(/\/(__init__|index)\.\w+$/, '');
    return (this.definitions.get(imported.name ?? reference.name) ?? []).filter(
      ({ within, file }) => within.length === 0 && file.startsWith(`${folder}/`),
    );
  }

  private async answer(question: keyof Checker, { file, offset }: Place): Promise<Answer> {
    const key = `${question}:${offset}:${file}`;
    const known = this.answers.get(key);
    if (known) return known;
    const places = (await this.checker[question]?.({ file, offset })) ?? [];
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
}
