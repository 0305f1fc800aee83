import { ApiClient, problemOf, unreachable } from '../../client/client.js';
import { stored } from '../storage.js';
import { requestKey } from './request-keys.js';

const TOO_MANY_REQUESTS = 429;
const UNREACHABLE = 'Plenum cannot be reached. Check your connection and that it is running.';

export const savedToken = stored('localStorage', 'token');

/** The service said no. Any other failure may pass, and the request may have taken effect. */
export function isRefusal(error: unknown): boolean {
  const status = problemOf(error)?.status ?? 500;
  return status < 500 && status !== TOO_MANY_REQUESTS;
}

export function apiWith(token: () => string): ApiClient {
  return new ApiClient({
    token,
    fetch: (path, init) => fetch(path, init).catch(() => unreachable(UNREACHABLE)),
    describeStatus: (status) => `The server answered with status ${status}. Try again in a moment.`,
    async withKey(send, path, body) {
      const { key, forget } = requestKey(path, body);
      try {
        const result = await send(key);
        forget();
        return result;
      } catch (error) {
        if (isRefusal(error)) forget();
        throw error;
      }
    },
  });
}

export const api = apiWith(() => savedToken.get());
