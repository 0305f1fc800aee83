// The dashboard bundles this file, so it imports nothing.

export interface FrontMatter {
  /** The text between the two fences; undefined if the file has no front matter. */
  yaml: string | undefined;
  /** Everything after the closing fence, byte for byte. */
  body: string;
  /** How many lines stand before `body`, to turn its line numbers into the file's. */
  bodyLine: number;
}

const FENCED = /^---[ \t]*\r?\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;

/** It does not parse, so that broken YAML is still front matter and can be reported as such. */
function hasKey(fenced: string): boolean {
  return /^["']?[\p{L}_][^:\n]{0,60}:(\s|$)/mu.test(fenced);
}

/**
 * A file may also open with a rule and have another further down, so the text between the two is
 * front matter only if `isYaml` says so. `text` has no BOM: decoding the file removes it.
 */
export function splitFrontMatter(text: string, isYaml = hasKey): FrontMatter {
  // YAML's parser takes no lone CR for a line end. The swap keeps every offset.
  const [head, yaml] = FENCED.exec(text.replace(/\r(?!\n)/g, '\n')) ?? [];
  if (!head || !isYaml(yaml ?? '')) return { yaml: undefined, body: text, bodyLine: 0 };
  return { yaml, body: text.slice(head.length), bodyLine: head.trimEnd().split('\n').length };
}
