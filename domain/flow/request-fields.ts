// A hook hands an object to the handler by putting it on the request: `request.store = new Store()`.
import type { Feature } from './feature.js';
import type { Names } from './names.js';
import { lastName, type Expression, type Reference } from './outline.js';
import { placeKey, scopeKey, type Scope } from './values.js';

/** The names of the framework's two objects, of their types, and of what gives them in NestJS. */
const CARRIERS = Object.entries({
  request: /^(_?req(uest)?|(Fastify|get)?Request)$/,
  response: /^(_?(res(ponse)?|reply)|FastifyReply|(get)?Response)$/,
});

interface Source {
  value: Expression;
  scope: Scope;
}

function carrierNamed(spellings: string[]): string | undefined {
  return CARRIERS.find(([, pattern]) => spellings.some((one) => pattern.test(one)))?.[0];
}

/** The same text wherever the code means one object of the request, such as `response.locals`. */
function pathOf(object: Expression, names: Names): string | undefined {
  if (object.kind === 'reference' && object.receiver) {
    const outer = pathOf(object.receiver, names);
    if (outer) return `${outer}.${object.name}`;
  }
  const found = names.resolve(object);
  switch (found.kind) {
    case 'import':
      return found.specifier === 'flask' ? (found.name ?? lastName(object)) : undefined;
    case 'variable':
      return carrierNamed([found.variable.name, lastName(found.variable.type)]);
    case 'result':
      return carrierNamed([lastName(found)]);
    default:
      return undefined;
  }
}

/** Only the flow's own assignments count, since another route's hooks may put something else there. */
export class RequestFields {
  private readonly written = new Map<string, Map<string, Source>>();

  constructor(private readonly feature: Feature) {}

  get size(): number {
    return [...this.written.values()].reduce((count, { size }) => count + size, 0);
  }

  noteWrite(field: Reference, scope: Scope): void {
    const path = pathOf(field, this.feature.names);
    const assignment = this.feature
      .assignmentsTo(field.name)
      .find(({ target }) => target === field);
    if (!path || !assignment) return;
    const sources = this.written.get(path) ?? new Map<string, Source>();
    sources.set(`${placeKey(field)} ${scopeKey(scope)}`, { value: assignment.value, scope });
    this.written.set(path, sources);
  }

  writtenTo(field: Reference): Source[] {
    return [...(this.written.get(pathOf(field, this.feature.names) ?? '')?.values() ?? [])];
  }

  /** The field as the project adds it to the framework's type, in `declare module` or `global`. */
  declaredAs({ name, receiver }: Reference): Expression[] {
    const carrier = receiver && pathOf(receiver, this.feature.names);
    return this.feature.augmentations
      .filter((type) => carrier && carrierNamed([type.name]) === carrier)
      .flatMap(({ fields }) => fields.get(name) ?? []);
  }
}
