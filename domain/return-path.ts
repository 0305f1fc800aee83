const ANY_SITE = 'http://plenum.invalid';
const LONGEST = 4000;

/** The page to come back to after signing in. Whatever is no page of this site gives Home. */
export function returnPath(asked: unknown): string {
  if (typeof asked !== 'string' || !asked.startsWith('/') || asked.length > LONGEST) return '/';
  if (!URL.canParse(asked, ANY_SITE)) return '/';
  const { origin, pathname, search, hash } = new URL(asked, ANY_SITE);
  // `/.//host` is on this site, and becomes `//host`, which is not.
  const isPage = origin === ANY_SITE && !/^\/(\/|v1\/|sign-in$)/.test(pathname);
  return isPage ? pathname + search + hash : '/';
}
