import { submodule, type Destination, type ImportTable } from './imports.js';
import {
  either,
  itemsOf,
  lastName,
  literalOf,
  memberOf,
  UNKNOWN,
  type ClassDefinition,
  type Definition,
  type Expression,
  type Import,
  type NameScope,
  type Outline,
  type Reference,
} from './outline.js';

const DEFAULT_EXPORT = 'default';

/** The latest value before `offset`, or else the first: a function may use a later name. */
function boundIn(
  scope: NameScope | undefined,
  name: string,
  offset: number,
): Expression | undefined {
  if (!scope) return undefined;
  const values = scope.names.get(name);
  if (!values) return boundIn(scope.outer, name, Infinity);
  return (values.findLast((one) => one.offset < offset) ?? values[0])?.value;
}

export function isBound({ scope, name, offset, receiver }: Reference): boolean {
  return !receiver && boundIn(scope, name, offset) !== undefined;
}

/**
 * Follows names through scopes, aliases and imports to the one thing that they were first given.
 * It needs no type checker, so it can go through a whole project quickly.
 */
export class Names {
  private readonly outlines: Map<string, Outline>;
  private readonly following = new Set<Expression>();

  constructor(
    outlines: Outline[],
    private readonly imports: ImportTable,
  ) {
    this.outlines = new Map(outlines.map((outline) => [outline.file, outline]));
  }

  destinationOf({ file, specifier, computed }: Import): Destination {
    if (computed) return { kind: 'missing' };
    return this.imports.get(file)?.get(specifier) ?? { kind: 'package' };
  }

  /** Whether the import leads to the project's own code, and that code was not read. */
  isGap(imported: Import): boolean {
    const { kind } = this.destinationOf(imported);
    return kind !== 'package' && kind !== 'data' && !this.outlineOf(imported);
  }

  /** The imports that lead to code that was not read, also by way of an index file. */
  openImportsOf({ imports, scope }: Outline): Import[] {
    const bound = [...scope.names.values()].flat().map(({ value }) => value);
    return [...imports, ...bound.filter((value) => value.kind === 'import' && value.name)]
      .map((imported) => this.resolve(imported))
      .filter((found) => found.kind === 'import')
      .filter(
        (found) =>
          this.isGap(found) ||
          (this.destinationOf(found).kind === 'package' && imports.includes(found)),
      );
  }

  /** Ends at a definition, a literal, a call's result, a parameter or an import that was not read. */
  resolve(expression: Expression | undefined): Expression {
    const found = this.follow(expression ?? UNKNOWN);
    const isModule = found.kind === 'import' && found.name === undefined;
    const exported = isModule ? this.exported(this.outlineOf(found), DEFAULT_EXPORT) : undefined;
    return exported ? this.guarded(found, () => this.resolve(exported)) : found;
  }

  /** Like `resolve`, but unknown for a name that its scope gives several values. */
  onlyValueOf(expression: Expression | undefined): Expression {
    const isName = expression?.kind === 'reference' && !expression.receiver;
    const values = isName ? expression.scope.names.get(expression.name) : undefined;
    return values && values.length > 1 ? UNKNOWN : this.resolve(expression);
  }

  definitionOf(expression: Expression | undefined): Definition | undefined {
    const found = this.resolve(expression);
    return found.kind === 'definition' ? found.definition : undefined;
  }

  textOf(expression: Expression | undefined): string | undefined {
    const found = this.resolve(expression);
    return found.kind === 'text' ? found.text : undefined;
  }

  /** The name of the member that `object[key]` reads, if the key is a symbol or a fixed text. */
  memberNamedBy(key: Expression | undefined): string | undefined {
    const found = this.resolve(key);
    const source = found.kind === 'result' ? found.call.callee : found;
    const isSymbol =
      source.kind === 'reference' && lastName(source.receiver ?? source) === 'Symbol';
    if (isSymbol) return `[${lastName(key)}]`;
    return key?.kind === 'text' ? key.text : undefined;
  }

  /** The items of a list, and of the lists within it, as they are written. */
  listOf(expression: Expression | undefined): Expression[] {
    return itemsOf(expression).flatMap((item) => {
      const found = this.resolve(item.kind === 'element' ? item.of : item);
      if (found.kind !== 'collection') return [item];
      return itemsOf(this.guarded(found, () => either(this.listOf(found))));
    });
  }

  defaultExportOf(file: string): Expression {
    return this.resolve(this.exported(this.outlines.get(file), DEFAULT_EXPORT));
  }

  /** The import that was not read, from which this value comes or is made. */
  originOf(expression: Expression | undefined): Import | undefined {
    const found = this.resolve(expression);
    const source =
      found.kind === 'result'
        ? found.call.callee
        : found.kind === 'variable'
          ? found.variable.type
          : found.kind === 'reference'
            ? found.receiver
            : found;
    const origin =
      source && source !== found
        ? this.guarded(found, () => this.originOf(source) ?? UNKNOWN)
        : found;
    return origin.kind === 'import' ? origin : undefined;
  }

  private guarded(expression: Expression, follow: () => Expression): Expression {
    if (this.following.has(expression)) return UNKNOWN;
    this.following.add(expression);
    const found = follow();
    this.following.delete(expression);
    return found;
  }

  private follow(expression: Expression): Expression {
    return this.guarded(expression, () => {
      const next = this.step(expression);
      const found = next && this.follow(next);
      return found && found !== UNKNOWN ? found : expression;
    });
  }

  private step(expression: Expression): Expression | undefined {
    switch (expression.kind) {
      case 'reference':
        return expression.receiver
          ? this.member(this.follow(expression.receiver), expression.name)
          : this.bound(expression);
      case 'variable':
        return expression.variable.parameterOf ? undefined : expression.variable.values[0];
      case 'import':
        return expression.name === undefined
          ? undefined
          : this.inModule(expression, expression.name);
      default:
        return undefined;
    }
  }

  private bound({ file, offset, scope, name }: Reference): Expression | undefined {
    return boundIn(scope, name, offset) ?? this.starred(this.outlines.get(file), name, new Set());
  }

  private member(holder: Expression, name: string): Expression | undefined {
    if (holder.kind === 'import') {
      if (holder.name !== undefined) return holder;
      const whole = this.resolve(holder);
      return (
        this.inModule(holder, name) ?? (whole.kind === 'import' ? whole : this.member(whole, name))
      );
    }
    const owner = literalOf(holder) ?? this.classOf(holder);
    const [field] = owner?.fields.get(name) ?? [];
    return field ?? memberOf(owner, name);
  }

  private classOf(holder: Expression): ClassDefinition | undefined {
    if (holder.kind === 'self') return holder.owner;
    const definition = this.definitionOf(holder.kind === 'result' ? holder.call.callee : holder);
    return definition?.kind === 'class' ? definition : undefined;
  }

  private inModule(imported: Import, name: string): Expression | undefined {
    const below = { ...imported, specifier: submodule(imported.specifier, name), name: undefined };
    const own = this.exported(this.outlineOf(imported), name);
    const isSubmodule = imported.file.endsWith('.py') && 'path' in this.destinationOf(below);
    return isSubmodule && (!own || own.kind === 'import') ? below : own;
  }

  private exported(
    outline: Outline | undefined,
    name: string,
    visited = new Set<Outline>(),
  ): Expression | undefined {
    if (!outline || visited.has(outline)) return undefined;
    const binding = outline.bindings.findLast(
      (one) => one.name === name && one.within.length === 0,
    );
    return (
      binding?.value ??
      boundIn(outline.scope, name, Infinity) ??
      this.starred(outline, name, visited.add(outline))
    );
  }

  private starred(
    outline: Outline | undefined,
    name: string,
    visited: Set<Outline>,
  ): Expression | undefined {
    const stars =
      name === DEFAULT_EXPORT ? [] : (outline?.imports ?? []).filter((one) => one.name === '*');
    return stars.map((star) => this.exported(this.outlineOf(star), name, visited)).find(Boolean);
  }

  private outlineOf(imported: Import): Outline | undefined {
    const destination = this.destinationOf(imported);
    return destination.kind === 'file' ? this.outlines.get(destination.path) : undefined;
  }
}
