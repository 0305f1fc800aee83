import type { FastifyError, FastifyRequest } from 'fastify';
import type { InvalidField } from '../domain/errors.js';
import { shorten } from '../domain/words.js';

const VALUE_LENGTH = 60;
const UNITS: Record<string, string> = { string: 'characters', array: 'entries' };

type Finding = NonNullable<FastifyError['validation']>[number];

function reasonOf({ keyword, params, message = '' }: Finding, value: unknown): string {
  const unit = UNITS[String(params.origin)];
  const { minimum, maximum, inclusive = true } = params;
  if (value === undefined || (keyword === 'too_small' && unit && minimum === 1)) return 'is needed';
  if (keyword === 'too_small' && inclusive)
    return unit ? `must have at least ${minimum} ${unit}` : `must be at least ${minimum}`;
  if (keyword === 'too_big' && inclusive)
    return unit ? `can have at most ${maximum} ${unit}` : `can be at most ${maximum}`;
  if (params.expected === 'int') return 'must be a whole number';
  if (message.startsWith('expected ')) return message.replace('expected', 'must be');
  // Zod's own messages start so, and are written for programmers.
  return message.startsWith('Invalid ') ? 'is not valid' : `is not valid: ${message}`;
}

/** What a schema refused, in a form from which a client can make its own sentence. */
export function invalidFields(
  { validation = [], validationContext }: FastifyError,
  { body, query, params }: FastifyRequest,
): InvalidField[] {
  const sent = { body, querystring: query, params, headers: undefined }[
    validationContext ?? 'body'
  ];
  return validation.flatMap((finding) => {
    const keys = finding.instancePath.split('/').filter(Boolean);
    const value = keys.reduce(
      (parent, key) => (parent as Record<string, unknown> | undefined)?.[key],
      sent,
    );
    if (keys.length === 0) return [];
    const isPlain = typeof value === 'string' || typeof value === 'number';
    return {
      field: keys.join('.'),
      reason: reasonOf(finding, value),
      ...(isPlain && { value: shorten(String(value), VALUE_LENGTH) }),
    };
  });
}
