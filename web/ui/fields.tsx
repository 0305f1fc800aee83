import { useId, type ComponentProps, type ReactNode } from 'react';
import type { Look } from './badge.js';
import { useKept, useKeptField } from './form-memory.js';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
  optional?: boolean;
  children(control: { id: string; 'aria-describedby'?: string }): ReactNode;
}

function Field({ label, hint, optional, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {optional && <span className="optional">optional</span>}
      </div>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p className="hint" id={hintId}>
          {hint}
        </p>
      )}
    </div>
  );
}

type InputProps = Labelled & ComponentProps<'input'> & { suggestions?: string[] };

export function Input({ label, hint, suggestions, ...input }: InputProps): ReactNode {
  const listId = useId();
  const kept = useKept(label, 'line', input);
  return (
    <Field label={label} hint={hint} optional={!input.required}>
      {(control) => (
        <>
          <input
            autoComplete="off"
            list={suggestions && listId}
            {...control}
            {...input}
            {...kept}
          />
          {suggestions && (
            <datalist id={listId}>
              {suggestions.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function TextArea({
  label,
  hint,
  ...area
}: Labelled & ComponentProps<'textarea'>): ReactNode {
  const kept = useKept(label, 'text', area);
  return (
    <Field label={label} hint={hint} optional={!area.required}>
      {(control) => <textarea rows={4} dir="auto" {...control} {...area} {...kept} />}
    </Field>
  );
}

type SelectProps = Labelled & ComponentProps<'select'> & { options: [string, string][] };

/** Each option is a value and its label. */
export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  const kept = useKept(label, 'choice', select, JSON.stringify(options.map(([value]) => value)));
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} {...select} {...kept}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  const kept = useKept(label, 'choice', { ...input, type: 'checkbox' });
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} {...kept} /> {label}
    </label>
  );
}

export function Group({ label, hint, children }: Labelled & { children: ReactNode }): ReactNode {
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="options">{children}</div>
      {hint && <p className="hint">{hint}</p>}
    </fieldset>
  );
}

interface ChoiceProps<Value extends string> extends Labelled {
  options: [Value, Look][];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** One of a few, all in view. */
export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { options, value, onChange, ...group } = props;
  const name = useId();
  const keep = useKeptField(group.label, 'choice', (kept) => {
    const [option] = options.find(([each]) => each === kept) ?? [];
    if (option) onChange(option);
  });
  return (
    <Group {...group}>
      {options.map(([option, { label, tone }]) => (
        <label key={option} className={`choice ${tone}`}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => {
              keep(option);
              onChange(option);
            }}
          />
          {label}
        </label>
      ))}
    </Group>
  );
}

export function MoreOptions({ children }: { children: ReactNode }): ReactNode {
  return (
    <details>
      <summary>More options</summary>
      <div className="stack">{children}</div>
    </details>
  );
}

export function Search(props: { label: string; onChange(search: string): void }): ReactNode {
  return (
    <input
      className="search"
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      onChange={({ target }) => props.onChange(target.value)}
    />
  );
}
