import { z } from 'zod';
import { messageOf, PlenumError } from '../../domain/errors.js';
import { classify, unreachable } from './failures.js';
import type { ModelCheck } from './model.js';
import { assertKey, modelId, providerFetch, type ModelSettings } from './provider.js';

const CHECK_TIMEOUT_MS = 10_000;
const NAMES_SHOWN = 10;

const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** Hosted providers resolve aliases when asked for one model; local servers only give a list. */
export async function checkModel(settings: ModelSettings): Promise<ModelCheck> {
  const listsOnly = settings.kind === 'openai-compatible';
  const path = listsOnly ? 'models' : `models/${encodeURIComponent(settings.model)}`;
  try {
    assertKey(settings);
    const response = await providerFetch(`${settings.baseUrl}/${path}`, {
      headers: authorization(settings),
      signal: AbortSignal.timeout(CHECK_TIMEOUT_MS),
    });
    const body = await response.text();
    if (!response.ok) {
      const failure = classify({ status: response.status, headers: {}, body }, settings);
      return { ok: false, detail: failure.message };
    }
    return listsOnly ? findInList(body, settings) : available(settings);
  } catch (error) {
    const failure = error instanceof PlenumError ? error : unreachable(error, settings);
    return { ok: false, detail: messageOf(failure) };
  }
}

function authorization({ kind, apiKey }: ModelSettings): Record<string, string> {
  if (!apiKey) return {};
  if (kind === 'anthropic') return { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
  return { authorization: `Bearer ${apiKey}` };
}

function findInList(body: string, settings: ModelSettings): ModelCheck {
  const { model, baseUrl, provider } = settings;
  const names = namesIn(body);
  if (!names) {
    return {
      ok: false,
      detail: `${baseUrl} lists no models. Check providers.${provider}.base_url.`,
    };
  }
  if (names.includes(model) || names.includes(`${model}:latest`)) return available(settings);
  const offered = settings.redact(names.slice(0, NAMES_SHOWN).join(', ')) || 'none';
  return {
    ok: false,
    detail: `${baseUrl} does not list ${model}. Install it, or use one that it has: ${offered}.`,
  };
}

function namesIn(body: string): string[] | undefined {
  try {
    return (listSchema.parse(JSON.parse(body)).data ?? []).map(({ id }) => id);
  } catch {
    return undefined;
  }
}

function available(settings: ModelSettings): ModelCheck {
  const context = `a context of ${settings.contextTokens} tokens is assumed`;
  return { ok: true, detail: `${modelId(settings)} is at ${settings.baseUrl}; ${context}.` };
}
