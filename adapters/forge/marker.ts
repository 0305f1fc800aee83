const MARKER = /^<!-- plenum:(\S+) -->(?:\r?\n)*/;

/** The marker leads the text, so that nothing quoted further down can pass for it. */
export function withMarker(key: string, body: string): string {
  return `<!-- plenum:${encodeURIComponent(key).replaceAll('%3A', ':')} -->\n\n${body}`;
}

export function splitMarker(text: string): { key: string | undefined; body: string } {
  const [marker, key] = MARKER.exec(text) ?? [];
  if (!marker || !key) return { key: undefined, body: text };
  try {
    return { key: decodeURIComponent(key), body: text.slice(marker.length) };
  } catch {
    return { key: undefined, body: text };
  }
}

/** A marker counts only in what Plenum's own account wrote. In anyone else's, it stays text. */
export function ownText<Account>(
  { body, user }: { body: string; user: Account },
  isPlenum: (author: Account) => boolean,
): { body: string; ownKey?: string } {
  const marked = splitMarker(body);
  return marked.key && isPlenum(user) ? { body: marked.body, ownKey: marked.key } : { body };
}
