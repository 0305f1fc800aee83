import {
  createContext,
  useContext,
  useEffect,
  useEffectEvent,
  useRef,
  type ChangeEvent,
  type ChangeEventHandler,
  type RefObject,
} from 'react';
import type { DraftSlot } from './drafts.js';

/** A choice is kept only beside typed words, so that a form without any opens on its defaults. */
type FieldKind = 'text' | 'line' | 'choice';
export type KeptFields = Record<string, { kind: FieldKind; value: string }>;

/** Keeps what is put into one form, from the first key until it has been sent. */
export class FormMemory {
  private fields: KeptFields;

  constructor(
    private readonly slot: DraftSlot<KeptFields> | undefined,
    private readonly title: string,
  ) {
    this.fields = slot?.read()?.data ?? {};
  }

  kept(field: string): string | undefined {
    return this.fields[field]?.value;
  }

  keep(field: string, kind: FieldKind, value: string): void {
    this.store({ ...this.fields, [field]: { kind, value } });
  }

  /** Gives what to call once the form has been taken. Whatever is typed meanwhile stays. */
  sending(): () => void {
    const sent = this.fields;
    return () =>
      this.store(
        Object.fromEntries(
          Object.entries(this.fields).filter(([name, { value }]) => value !== sent[name]?.value),
        ),
      );
  }

  private store(data: KeptFields): void {
    this.fields = data;
    const typed = Object.values(data).filter(
      ({ kind, value }) => kind !== 'choice' && value.trim(),
    );
    const text = typed.flatMap(({ kind, value }) => (kind === 'text' ? value : [])).join('\n\n');
    this.slot?.write(
      typed.length > 0 ? { ...(text && { title: this.title, text }), data } : undefined,
    );
  }
}

export const FormMemoryContext = createContext<FormMemory | undefined>(undefined);

/**
 * Lets the form keep a field, unless `name` is undefined. `restore` gets what it had kept, when the
 * field appears and whenever `again` changes.
 */
export function useKeptField(
  name: string | undefined,
  kind: FieldKind,
  restore: (value: string) => void,
  again?: unknown,
): (value: string) => void {
  const memory = useContext(FormMemoryContext);
  const onKept = useEffectEvent(restore);
  useEffect(() => {
    const value = name === undefined ? undefined : memory?.kept(name);
    if (value !== undefined) onKept(value);
  }, [memory, name, again]);
  return (value) => {
    if (name !== undefined) memory?.keep(name, kind, value);
  };
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface Kept<Element> {
  ref: RefObject<Element | null>;
  onChange: ChangeEventHandler<Element>;
}

/**
 * Has the form keep a control's value. `data-forget` is for one that must be chosen each time, and
 * `data-about` for one whose value belongs to one subject.
 */
export function useKept<Element extends Control>(
  label: string,
  kind: FieldKind,
  props: {
    name?: string;
    type?: string;
    value?: unknown;
    'data-about'?: string;
    onChange?: ChangeEventHandler<Element>;
  },
  options?: string,
): Kept<Element> {
  const ref = useRef<Element>(null);
  const isTouched = useRef(false);
  const isBox = props.type === 'checkbox';
  const isSecret = props.type === 'password' || 'data-forget' in props;

  function restore(value: string): void {
    const target = ref.current;
    if (!target || (options && !(JSON.parse(options) as string[]).includes(value))) return;
    Object.assign(target, isBox ? { checked: value === 'true' } : { value });
    props.onChange?.({ target, currentTarget: target } as ChangeEvent<Element>);
  }

  const keep = useKeptField(
    isSecret ? undefined : [props.name, label, props['data-about']].join(' '),
    kind,
    restore,
    options,
  );
  // The page can change a text too, as when it takes out what has been sent.
  useEffect(() => {
    if (isTouched.current && kind === 'text' && typeof props.value === 'string') keep(props.value);
  }, [props.value]);
  return {
    ref,
    onChange(event) {
      isTouched.current = true;
      keep(isBox ? String((event.target as HTMLInputElement).checked) : event.target.value);
      props.onChange?.(event);
    },
  };
}
