import picomatch from 'picomatch';

const WORD = /(?:\\.|\S)+/g;
const OWNER = /^(?:@[\w-]+(?:\/[\w.-]+)?|[^@\s]+@[^@\s]+)$/;
/** What gitignore has and CODEOWNERS lacks: negation, an escaped `#`, and ranges. */
const UNSUPPORTED = /^!|^\\#|(?<!\\)[[\]]/;

/**
 * The owners of a file by GitHub's rules: logins and `org/team` without the `@`, and e-mail
 * addresses. The last line that matches decides, and a line with a mistake is skipped.
 */
export function ownersOf(text: string, path: string): string[] {
  for (const line of text.split(/\r\n?|\n/).reverse()) {
    const words: string[] = line.match(WORD) ?? [];
    const comment = words.findIndex((word) => word.startsWith('#'));
    const [pattern, ...owners] = comment === -1 ? words : words.slice(0, comment);
    if (!pattern || UNSUPPORTED.test(pattern) || !owners.every((one) => OWNER.test(one))) continue;
    if (picomatch.isMatch(path, globsOf(pattern), { dot: true, windows: false }))
      return [...new Set(owners.map((owner) => owner.replace(/^@/, '')))];
  }
  return [];
}

function globsOf(pattern: string): string[] {
  // Only `*` and `?` are wildcards. Braces and parentheses are part of a name.
  const name = pattern
    .replace(/^\/|\/$/g, '')
    .replace(/\\(.)|[(){}|+@!^$"]/g, (sign, escaped: string = sign) =>
      /[\p{L}\p{N} ]/u.test(escaped) ? escaped : `\\${escaped}`,
    );
  if (name === '') return [];
  const isAnchored = pattern.slice(0, -1).includes('/');
  const glob = isAnchored ? name : `**/${name}`;
  const inside = `${glob.replace(/\/\*\*$/, '')}/**/*`;
  if (/\/(?:\*\*)?$/.test(pattern)) return [inside];
  return pattern.endsWith('/*') ? [glob] : [glob, inside];
}
