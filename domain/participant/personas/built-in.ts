import { architect } from './architect.js';
import type { Persona } from './persona.js';
import { pragmatist } from './pragmatist.js';
import { security } from './security.js';

export const BUILT_IN_PERSONAS: ReadonlyMap<string, Persona> = new Map(
  Object.entries({ architect, security, pragmatist }),
);
