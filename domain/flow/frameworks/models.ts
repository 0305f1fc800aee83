// What Flask-SQLAlchemy gives a model. The checker sees no installed package, so it does not know.
import type { Names } from '../names.js';
import {
  calleeName,
  receiverOf,
  type Call,
  type ClassDefinition,
  type Expression,
} from '../outline.js';
import { ancestryOf } from './classes.js';

const NARROWS = /^(filter|filter_by|order_by|options|join|outerjoin|limit|offset)$/;
const FETCHES_ONE = /^((get|first|one)(_or_404)?|one_or_none)$/;

/** The ancestry of `Model` in `Model.query.filter(…)`, unless the project defines `query` itself. */
function queried(query: Expression | undefined, names: Names): ClassDefinition[] {
  if (query?.kind === 'result' && NARROWS.test(calleeName(query.call)))
    return queried(receiverOf(query.call), names);
  if (query?.kind !== 'reference' || query.name !== 'query' || !query.file.endsWith('.py'))
    return [];
  const ancestry = query.receiver ? ancestryOf(names.definitionOf(query.receiver), names) : [];
  const isOwn = ancestry.some(({ methods, fields }) => methods.has('query') || fields.has('query'));
  return isOwn ? [] : ancestry;
}

/** `Model.query` is an object of the model's `query_class`. */
export function queryObjectOf(query: Expression, names: Names): Expression | undefined {
  const [of] = queried(query, names).flatMap(({ fields }) => fields.get('query_class') ?? []);
  return of && { kind: 'instance', of };
}

/** The model of which this call gives one row, as `Model.query.get(id)` does. */
export function modelFetchedBy(call: Call, names: Names): ClassDefinition | undefined {
  return FETCHES_ONE.test(calleeName(call)) ? queried(receiverOf(call), names)[0] : undefined;
}
