import { useId, type ComponentProps, type ReactNode } from 'react';
import type { Look } from './badge.js';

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
  return (
    <Field label={label} hint={hint} optional={!input.required}>
      {(control) => (
        <>
          <input autoComplete="off" list={suggestions && listId} {...control} {...input} />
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
  return (
    <Field label={label} hint={hint} optional={!area.required}>
      {(control) => <textarea rows={4} dir="auto" {...control} {...area} />}
    </Field>
  );
}

type SelectProps = Labelled & ComponentProps<'select'> & { options: [string, string][] };

/** Each option is a value and its label. */
export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} {...select}>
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
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} /> {label}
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
  return (
    <Group {...group}>
      {options.map(([option, { label, tone }]) => (
        <label key={option} className={`choice ${tone}`}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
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
