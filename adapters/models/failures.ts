import { TransientError, upstreamRefused, type PlenumError } from '../../domain/errors.js';
import { oneLine } from '../../domain/markdown.js';
import { shorten } from '../../domain/words.js';
import { modelId, type ModelSettings } from './provider.js';

/** A provider's answer with an error status. */
export interface HttpFailure {
  status: number;
  headers: Record<string, string>;
  body: string;
}

const QUOTA =
  /insufficient_quota|enforced_spend_limit_reached|billing_(?:error|hard_limit|not_active)|credit balance|specified (?:\w+ )?api usage limits/i;
const CONTEXT =
  /context[_ ](?:length|size|window|limit)|(?:prompt|input) is too long|too many (?:input )?tokens|maximum model length|request_too_large/i;
const STRUCTURED_OUTPUT =
  /response_format|json[_ ]?(?:schema|mode)|structured[_ ]output|output_(?:config|format)|grammar|guided|\btool(?:s|_choice)\b|invalid schema|union types|schema is too complex|too many optional parameters/i;
const EXCERPT_LENGTH = 300;

/** Gateways answer 200 early, and then put the real status in the body. */
export function statusInBody(body: string): number | undefined {
  const status = /^\s*\{\s*"error"[^]*?"code":\s*([45]\d\d)\b/.exec(body)?.[1];
  return status === undefined ? undefined : Number(status);
}

export function refusesStructuredOutput({ status, body }: HttpFailure): boolean {
  const isRefusal = [400, 422, 500, 501].includes(status);
  return isRefusal && STRUCTURED_OUTPUT.test(body) && !CONTEXT.test(body) && !QUOTA.test(body);
}

export function classify(
  failure: HttpFailure,
  settings: ModelSettings,
): PlenumError | TransientError {
  const { status, body, headers } = failure;
  const key = `providers.${settings.provider}`;
  const said = shorten(oneLine(settings.redact(messageIn(body))), EXCERPT_LENGTH);
  const answer = `HTTP ${status}${said ? `: ${said}` : ''}`;
  const final = (code: string, what: string, advice: string): PlenumError =>
    upstreamRefused(code, `${modelId(settings)} ${what} (${answer}). ${advice}`);

  if (status === 402 || QUOTA.test(body)) {
    const advice = 'Add credit or raise the spending limit with the provider.';
    return final('model_quota_exhausted', 'has no quota left', advice);
  }
  if (status === 401 || status === 403) {
    // Providers quote part of the key in this message, which redaction would not recognize.
    const advice = settings.keyVariable
      ? `Check ${settings.keyVariable}, and that it may use this model.`
      : `Name the variable that holds its key in ${key}.api_key_env.`;
    const detail = `${modelId(settings)} refused the API key as unauthorized (HTTP ${status}).`;
    return upstreamRefused('model_unauthorized', `${detail} ${advice}`);
  }
  if (status === 413 || (status !== 429 && CONTEXT.test(body))) {
    const advice = `Set ${key}.context_tokens to the model's real context length.`;
    return final('model_context_exceeded', 'found the prompt too long for its context', advice);
  }
  if ([408, 409, 429].includes(status) || (status >= 500 && status !== 501)) {
    const what = status === 429 ? 'is rate limited' : 'is unavailable';
    return new TransientError(`${modelId(settings)} ${what} (${answer}).`, retryAfterMs(headers));
  }
  if (status === 404 || status < 400) {
    return final('model_not_found', 'was not found', `Check its name and ${key}.base_url.`);
  }
  return final('model_request_refused', 'refused the request', `Check the settings in ${key}.`);
}

export function unreachable(error: unknown, settings: ModelSettings): TransientError {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const reason = cause instanceof Error ? cause.message || cause.name : String(cause);
  return new TransientError(
    settings.redact(
      `${modelId(settings)} cannot be reached at ${settings.baseUrl} (${reason}). Check that its server is running.`,
    ),
  );
}

function messageIn(body: string): string {
  try {
    const { error, message, detail } = JSON.parse(body);
    const found: unknown = error?.message ?? message ?? error ?? detail;
    return typeof found === 'string' ? found : body;
  } catch {
    return body;
  }
}

/** `retry-after` is a number of seconds or a date. */
function retryAfterMs(headers: Record<string, string>): number | undefined {
  const value = headers['retry-after'] ?? '';
  const delays = [
    Number(headers['retry-after-ms']),
    /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now(),
  ];
  return delays.map(Math.ceil).find((delay) => delay > 0);
}
