import { describe, expect, it } from 'vitest';
import { participantIssues, participantNames } from '../../../config/participants.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import { createParticipants } from '../../../worker/participants.js';
import { agentsSchema } from '../../fixtures/participant/support.js';

const LINTER = { kind: 'command', command: ['lint'] };
const registry = (config) =>
  createParticipants(agentsSchema.parse(config), { env: {}, workspace: '.' });

function issuesOf(config) {
  const { data, error } = agentsSchema.safeParse(config);
  return error ? describeIssues(error) : participantIssues(data).join('; ');
}

describe('the configuration of participants', () => {
  it('has three rule-based personas by default, which default_model switches to the model', () => {
    const kinds = (config) => registry(config).names.map((name) => registry(config).get(name).kind);
    expect(kinds({})).toEqual(['checklist', 'checklist', 'checklist']);
    expect(
      kinds({ default_model: 'anthropic/m', participants: { security: { kind: 'checklist' } } }),
    ).toEqual(['model', 'checklist', 'model']);
  });

  it('finds a participant by any spelling, and lists the names otherwise', () => {
    const config = { participants: { Linter: LINTER } };
    expect(participantNames(agentsSchema.parse(config))).toContain('linter');
    expect(registry(config).get('@AI_LINTER').name).toBe('linter');
    expect(() => registry(config).get('constructor')).toThrow(
      'Choose from architect, security, pragmatist, linter',
    );
  });

  it.each([
    [{ default_model: 'llama3' }, 'default_model: expected provider/model'],
    [{ default_model: 'lokal/llama3' }, 'default_model: unknown provider "lokal"'],
    [{ providers: { local: {} } }, 'providers.local.kind'],
    [{ providers: { local: { kind: 'openai-compatible' } } }, 'providers.local.base_url'],
    [{ providers: { openai: { base_url: 'localhost:11434' } } }, 'http or https URL'],
    [{ providers: { openai: { base_url: 'http://a:b@127.0.0.1' } } }, 'holds credentials'],
    [{ providers: { openai: { api_key: 'x' } } }, 'unknown key "providers.openai.api_key"'],
    [{ providers: { openai: { api_key_env: 'sk-1' } } }, 'not the key'],
    [{ providers: { openai: { context_tokens: 4096, max_output_tokens: 4096 } } }, 'no room'],
    [{ participants: { x: { ...LINTER, command: 'node lint.js' } } }, 'expected a list'],
    [{ participants: { x: { ...LINTER, command: ['lint', { a: 1 }] } } }, 'command.1'],
    [{ participants: { x: { ...LINTER, timeout: 'PT2H' } } }, 'an hour'],
    [{ participants: { x: { model: 'openai/m' } } }, 'expected command, checklist or model'],
    [{ participants: { x: { kind: 'model' } } }, 'participants.x.model: name a model'],
    [{ participants: { x: { kind: 'checklist' } } }, 'participants.x.checklist'],
    [{ participants: { 'two words': LINTER } }, 'a name is one word'],
    [{ participants: { x: LINTER, X: LINTER } }, 'repeats x'],
  ])('refuses %j', (config, message) => {
    expect(issuesOf(config)).toContain(message);
  });
});
