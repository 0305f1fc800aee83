import { problemOf } from '../../client/client.js';
import type { InvalidField } from '../../domain/errors.js';
import { humanize } from '../words.js';

type Form = HTMLFormElement | null | undefined;
type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const TRY_AGAIN = 'Try again in a moment. Nothing is done twice.';

/** For the problems whose `detail` is written for scripts and operators. */
const BY_CODE: Record<string, string> = {
  run_in_progress: 'Another run on this is still under way. Wait for it, or stop it.',
  run_not_found: 'This run is not known. A finished run is forgotten after a while.',
  round_not_found: 'There is no such round. Check the address, or look for it under Rounds.',
  no_answer: `Plenum gave no answer in time, and may still be at work on this. ${TRY_AGAIN}`,
  temporal_unavailable: `Plenum cannot reach Temporal, which does its work. ${TRY_AGAIN}`,
  idempotency_key_reused:
    'These words reached Plenum before, though its answer was lost. Look for them on the page: sending again adds them a second time.',
  route_not_found: 'This page is older or newer than the service. Reload it.',
};

/** A run fails, or gives notes, when its form is gone. These are that form's labels. */
const LABELS: Record<string, string> = {
  'entry_point.file': 'Entry file',
  'entry_point.symbol': 'Entry function',
  src_root: 'Source folder',
  project_root: 'Project folder',
  max_depth: 'Depth',
  feat_id: 'Feature id',
  prd: 'PRD',
  force: 'Replace edits made by hand',
};

/** The names of the controls that fill a field of another name. */
const CONTROLS: Record<string, string[]> = {
  participants: ['people', 'agents'],
  path: ['document'],
  document_key: ['document'],
  document_type: ['kind'],
};

/** A field in backticks, with the verb before it and its flag after it; or a bare one that is no word. */
const FIELD = new RegExp(
  String.raw`(?:\b([Gg]ive|[Uu]se) )?\x60([a-z_]+)\x60(?: \(--[a-z-]+(?: [A-Z]+)?\))?( as(?= \x60))?` +
    String.raw`|(?<![^\s(])(entry_point\.(?:file|symbol)|src_root|project_root|max_depth|feat_id)(?=[.,;:]?(?:\s|$))`,
  'g',
);

function controlsIn(form: Form): Control[] {
  return [...(form?.querySelectorAll<Control>('input, select, textarea') ?? [])];
}

function controlFor(field: string, form: Form, value?: string): Control | undefined {
  const keys = field.split('.').filter((key) => !/^\d+$/.test(key));
  const names = [...keys.toReversed(), ...(CONTROLS[keys[0] ?? ''] ?? [])];
  const named = names.flatMap((name) => controlsIn(form).filter((each) => each.name === name));
  return named.find((each) => value && each.value.includes(value)) ?? named[0];
}

function labelOf(control: Control | undefined): string | undefined {
  const label = control?.closest('fieldset')?.querySelector('legend') ?? control?.labels?.[0];
  return label?.textContent.trim();
}

function optionLabel(value: string, form: Form): string | undefined {
  return [...(form?.querySelectorAll('option') ?? [])].find((each) => each.value === value)?.text;
}

/** The service's text, with each field that it names called as the form calls it. */
export function inPlainWords(text: string, form?: Form): string {
  const named = text.replace(
    FIELD,
    (whole, verb?: string, quoted?: string, as?: string, bare?: string) => {
      const field = quoted ?? bare ?? '';
      const control = controlFor(field, form);
      const label = labelOf(control) || (form ? optionLabel(field, form) : LABELS[field]);
      if (!label) return whole;
      const action = as
        ? 'set'
        : control?.type === 'checkbox' || field === 'force'
          ? 'tick'
          : 'fill in';
      const lead = verb && (/^[A-Z]/.test(verb) ? humanize(action) : action);
      const isFolded = verb && (control ? control.closest('details') : field === 'force');
      return [lead, `“${label}”`, isFolded && 'under “More options”', as && 'to']
        .filter(Boolean)
        .join(' ');
    },
  );
  return named.replace('the method "rules"', 'the option “Use no model”');
}

function describe({ field, reason, value }: InvalidField, form: Form): string {
  const name = field.replace(/\.\d+/g, '');
  const label =
    labelOf(controlFor(field, form, value)) || LABELS[name] || humanize(name.replaceAll('.', ' '));
  const isEntry = name !== field && value;
  return isEntry ? `“${value}” in “${label}” ${reason}.` : `“${label}” ${reason}.`;
}

/** A failure in the dashboard's words. `form` is the one that was sent, if any. */
export function problemText(error: Error, form?: Form): string {
  const problem = problemOf(error);
  const fields = (problem?.errors ?? []) as InvalidField[];
  if (fields.length > 0) return fields.map((field) => describe(field, form)).join(' ');
  return BY_CODE[problem?.code ?? ''] ?? inPlainWords(error.message, form);
}
