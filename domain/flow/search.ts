import {
  argumentOf,
  type Call,
  type Declaration,
  type Definition,
  type FunctionDefinition,
  type Variable,
} from './outline.js';
import { Tracer, type Knowledge, type Search } from './tracer.js';
import { BUILTIN, gather, isConcrete, NO_SCOPE, valueOf, type Value } from './values.js';

/** How many searches may wait on one another, as from a caller to its own callers. */
const MAX_NESTED_SEARCHES = 6;

/**
 * Finds the values that were put in place before the entry point: by the code that builds an
 * object, or that fills a table when it is imported. It is tried only for a call that the flow
 * alone does not resolve.
 */
export class ProjectSearch implements Search {
  private readonly found = new Map<Declaration, Value[]>();
  private nesting = 0;

  constructor(
    private readonly knowledge: Knowledge,
    /** The flow's own calls to each function. Where it has some, other callers do not count. */
    private readonly flowCalls: ReadonlyMap<Definition, ReadonlySet<Call>>,
  ) {}

  argumentsFor(parameter: Variable): Promise<Value[]> {
    const { name, parameterOf: callee } = parameter;
    return this.once(parameter, async () =>
      gather(callee ? await this.callsTo(callee) : [], async (call) => {
        const value = argumentOf(call, name, callee?.parameters.indexOf(parameter));
        const values = value ? await this.tracer().trace(value, NO_SCOPE) : [];
        return values.filter((one) => one !== BUILTIN);
      }),
    );
  }

  implementationsOf(declared: Declaration): Promise<Value[]> {
    const { feature, lineages } = this.knowledge;
    const owner =
      declared.kind === 'variable'
        ? declared.fieldOf
        : declared.kind === 'function' && declared.owner;
    return this.once(declared, async () => {
      const heirs = await gather(feature.implementationsOf(declared.name), async (method) =>
        owner && (await lineages.descends(method.owner, owner))
          ? [valueOf(method, method.owner)]
          : [],
      );
      const fillers = await feature.fillersOf(declared);
      const filled = await gather(fillers, (value) => this.tracer().trace(value, NO_SCOPE));
      return [...heirs, ...filled].filter(isConcrete);
    });
  }

  private tracer(): Tracer {
    return new Tracer(this.knowledge, this);
  }

  private async once(declared: Declaration, find: () => Promise<Value[]>): Promise<Value[]> {
    const known = this.found.get(declared);
    if (known || this.nesting === MAX_NESTED_SEARCHES) return known ?? [];
    // Stored before it is complete, so that a search that leads back to itself ends.
    this.found.set(declared, []);
    this.nesting++;
    const values = await find();
    this.nesting--;
    this.found.set(declared, values);
    return values;
  }

  private async callsTo(callee: FunctionDefinition): Promise<Call[]> {
    const { owner } = callee;
    const called = owner?.constructors.includes(callee) ? owner : callee;
    const inFlow = [...new Set([called, callee])].flatMap((one) => [
      ...(this.flowCalls.get(one) ?? []),
    ]);
    if (inFlow.length > 0) return inFlow;
    const calls: Call[] = [];
    for (const call of this.knowledge.feature.callsNamed(called.name)) {
      const values = await new Tracer(this.knowledge).trace(call.callee, NO_SCOPE);
      if (values.some((value) => 'definition' in value && value.definition === called))
        calls.push(call);
    }
    return calls;
  }
}
