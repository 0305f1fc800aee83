import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import type { AllowList } from '../domain/admission.js';
import { messageOf } from '../domain/errors.js';
import { describeIssues } from '../domain/schema-issues.js';
import { readText } from '../domain/text.js';
import { parseSettings } from './load.js';
import type { Config } from './schema.js';
import { allowSchema } from './sign-in.js';
import { tokenSchema, tokensSchema } from './tokens.js';

const NOBODY: AllowList = { logins: [], groups: [] };

/** Only these keys are read, so that a mistake elsewhere in the file holds up no revocation. */
const strictSchema = z.object({
  tokens: tokensSchema,
  sign_in: z.object({ allow: allowSchema }).optional(),
});

/** Leaves out what is miswritten. */
const accessSchema = z
  .object({
    tokens: z.array(tokenSchema.optional().catch(undefined)).catch([]),
    sign_in: strictSchema.shape.sign_in.catch(undefined),
  })
  .catch({ tokens: [] });

export interface Access {
  /** Logins by the hash of their token. */
  tokens: Map<string, string>;
  allow: AllowList;
  /** False while names are taken on trust. Once true, it stays true until a restart. */
  isGuarded: boolean;
}

function accessOf(settings: z.infer<typeof accessSchema>, wasGuarded: boolean): Access {
  const entries = settings.tokens.filter((entry) => entry !== undefined);
  return {
    tokens: new Map(entries.map(({ hash, login }) => [hash, login])),
    allow: settings.sign_in?.allow ?? NOBODY,
    isGuarded: wasGuarded || settings.tokens.length > 0,
  };
}

/** A pipe, as in `--config <(…)`, gave all that it had at the start. */
function bytesOf(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return Buffer.alloc(0);
  return stats.isFile() ? readFileSync(path) : undefined;
}

/**
 * Gives the tokens and the allow list as the file has them now. Reading a small file for each
 * request is cheap, and unlike a watcher it is never late and works on every file system.
 */
export function followAccess(
  path: string,
  config: Config,
  warn: (message: string) => void,
): () => Access {
  let access = accessOf(config, config.sign_in !== undefined);
  let seen: Buffer | undefined;
  let fault: string | undefined;
  return () => {
    try {
      const bytes = bytesOf(path);
      if (!bytes || seen?.equals(bytes)) return access;
      seen = bytes;
      const settings = parseSettings(readText(bytes, path), path);
      access = accessOf(accessSchema.parse(settings), access.isGuarded);
      fault = undefined;
      const { error } = strictSchema.safeParse(settings);
      if (error) warn(`${path}: ${describeIssues(error)}. Until corrected, that admits nobody.`);
    } catch (error) {
      const reason = messageOf(error);
      if (reason !== fault) warn(`The tokens and the allow list stay as they were. ${reason}`);
      fault = reason;
    }
    return access;
  };
}
