// WTForms and Django run a form's own checks and field classes, which no call in the source shows.
import type { Feature } from '../feature.js';
import {
  calleeName,
  lastName,
  type Call,
  type ClassDefinition,
  type Definition,
} from '../outline.js';
import { ownCodeIn } from '../own-code.js';
import { ancestryOf } from './classes.js';

export function mayValidateForm(call: Call): boolean {
  return call.file.endsWith('.py') && /^(validate(_on_submit)?|is_valid)$/.test(calleeName(call));
}

/** The project's code that the library may run for a form of this class. Empty if it is no form. */
export function formCodeOf(form: ClassDefinition, feature: Feature): Definition[] {
  const ancestry = ancestryOf(form, feature.names);
  if (!ancestry.some(({ bases }) => bases.some((base) => lastName(base).endsWith('Form'))))
    return [];
  return ancestry.flatMap(({ methods, fields }) => [
    ...[...methods.values()].filter(({ name }) => /^(validate_|clean(_|$))/.test(name)),
    ...[...fields.values()]
      .flat()
      .filter((field) => lastName(feature.names.resolve(field)).endsWith('Field'))
      .flatMap((field) => ownCodeIn(field, feature))
      .filter(({ name }) => name !== ''),
  ]);
}
