import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { badRequest, hasCode, messageOf, type PlenumError } from '../domain/errors.js';
import { describeIssues } from '../domain/schema-issues.js';
import { readText } from '../domain/text.js';
import { parseYamlFile } from '../domain/yaml.js';
import { configIssues, configSchema, type Config } from './schema.js';

export function configPath(workspace: string, file?: string): string {
  return file ?? join(workspace, 'plenum.yaml');
}

function invalidConfig(file: string, reason: string): PlenumError {
  return badRequest('invalid_config', `${file}: ${reason}. Correct it and try again.`);
}

/** A key with nothing under it, as when all its lines are commented out, is as good as absent. */
function emptyAsAbsent(value: unknown): unknown {
  if (value === null) return undefined;
  if (Array.isArray(value)) return value.map(emptyAsAbsent);
  if (typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, emptyAsAbsent(inner)]),
  );
}

/** The file's content, before any key is checked. */
export function parseSettings(text: string, file: string): unknown {
  try {
    return emptyAsAbsent(parseYamlFile(text)) ?? {};
  } catch (error) {
    throw invalidConfig(file, messageOf(error));
  }
}

export function parseConfig(text: string, file: string): Config {
  const parsed = configSchema.safeParse(parseSettings(text, file));
  if (!parsed.success) throw invalidConfig(file, describeIssues(parsed.error));
  const issues = configIssues(parsed.data);
  if (issues.length > 0) throw invalidConfig(file, issues.join('; '));
  return parsed.data;
}

/** The workspace's `plenum.yaml` is optional; a file that was asked for by name is not. */
export async function loadConfig(workspace: string, file?: string): Promise<Config> {
  const path = configPath(workspace, file);
  const bytes = await readFile(path).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw invalidConfig(path, messageOf(error));
    if (file !== undefined) throw invalidConfig(path, 'no such file');
    return new Uint8Array();
  });
  return parseConfig(readText(bytes, path), path);
}
