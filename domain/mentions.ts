const MENTION =
  /(?<![\p{L}\p{M}\p{N}_@]|[\p{L}\p{N}][+-])@([\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|[_.-]+(?=[\p{L}\p{N}]))*)(\/[\p{L}\p{N}])?/gu;
const CODE_QUOTE_OR_ADDRESS = /```[^]*?```|`[^`\n]*`|^ {0,3}>.*|https?:\/\/\S+/gm;

/** `@scope/package` is no mention. */
export function namesIn(searchable: string): { name: string; index: number }[] {
  return [...searchable.matchAll(MENTION)].flatMap(({ 1: name, 2: path, index }) =>
    name && !path ? { name, index } : [],
  );
}

/** Whom a remark names, outside code, quotes and addresses. Workflows call it, so it uses no parser. */
export function mentionedIn(markdown: string): string[] {
  if (!markdown.includes('@')) return [];
  return namesIn(markdown.replace(CODE_QUOTE_OR_ADDRESS, ' ')).map(({ name }) => name);
}
