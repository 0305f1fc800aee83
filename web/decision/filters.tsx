import { useEffect, useMemo, useState, type ComponentProps, type ReactNode } from 'react';
import { navigate, useSearch } from 'wouter/use-browser-location';
import type { DecisionFilter } from '../../domain/decision/schemas.js';
import { useSession } from '../session/session.js';
import { Input, Select } from '../ui/fields.js';
import { kindOptions, STATES } from './looks.js';

const NAMES = ['q', 'kind', 'state', 'person'] as const;

interface Bound {
  value: string;
  onChange(event: { target: { value: string } }): void;
}

/** The filter is kept in the address, so that it survives a reload and can be shared. */
export function useFilter(): DecisionFilter {
  const search = useSearch();
  return useMemo(() => {
    const params = new URLSearchParams(search);
    return Object.fromEntries(
      NAMES.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : [])),
    );
  }, [search]);
}

function show(filter: DecisionFilter): void {
  const given = NAMES.map((name) => [name, filter[name]?.trim() ?? '']).filter(
    ([, value]) => value,
  );
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  navigate(`/decisions${search}`, { replace: search === location.search });
}

/** An address may hold a value that the list lacks, and the list must not show another. */
function FilterSelect({
  options,
  ...select
}: ComponentProps<typeof Select> & { value: string }): ReactNode {
  const { value } = select;
  const isListed = options.some(([option]) => option === value);
  return <Select {...select} options={isListed ? options : [...options, [value, value]]} />;
}

export function Filters(): ReactNode {
  const { kinds, aliases, login } = useSession();
  const filter = useFilter();
  const [draft, setDraft] = useState(filter);
  useEffect(() => setDraft(filter), [filter]);

  /** The log finds whole words only, so typed text waits until the form is sent. */
  const bound = (name: keyof DecisionFilter, take: (changed: DecisionFilter) => void): Bound => ({
    value: draft[name] ?? '',
    onChange: ({ target }) => take({ ...draft, [name]: target.value }),
  });
  const states = Object.entries(STATES).map(([state, { label }]): [string, string] => [
    state,
    label,
  ]);

  return (
    <form
      className="card filters"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        show(draft);
      }}
    >
      <Input
        label="Words"
        type="search"
        dir="auto"
        maxLength={1000}
        placeholder="From a document or an objection"
        {...bound('q', setDraft)}
      />
      <FilterSelect
        label="Kind"
        options={[
          ['', 'Any kind'],
          ...kindOptions([...kinds.map(({ name }) => name), 'discussion']),
        ]}
        {...bound('kind', show)}
      />
      <FilterSelect
        label="State"
        options={[['', 'Any state'], ...states]}
        {...bound('state', show)}
      />
      <Input
        label="Person"
        maxLength={100}
        placeholder="Anyone"
        suggestions={[...new Set([login, ...Object.keys(aliases)])]}
        {...bound('person', setDraft)}
      />
      <button className="button primary">Search</button>
    </form>
  );
}
