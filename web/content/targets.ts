import { imageType } from '../../domain/images.js';
import { decoded, pageOf } from '../links.js';

const OUTSIDE = /^(https?:|mailto:|\/\/)/i;
const SERVED_TEXT = /\.(md|markdown|mmd|puml)$/i;
const ANCHOR_PREFIX = 'user-content-';

/** The id of a heading or an anchor. Its prefix keeps a document from naming a part of the page. */
export function anchorId(name: string): string {
  return ANCHOR_PREFIX + (decoded(name) ?? name).toLowerCase().replace(ANCHOR_PREFIX, '');
}

/** The workspace file that an address in the file at `from` names. */
function fileNamed(address: string, from: string): string | undefined {
  const url = URL.parse(address, `file://${pageOf.file(from).slice('/files'.length)}`);
  const isHere = url?.protocol === 'file:' && url.host === '' && !/^\s*file:/i.test(address);
  return isHere ? decoded(url.pathname.slice(1)) : undefined;
}

/** Where a link in the file at `from` leads, if it is somewhere that the dashboard can go. */
export function linkTarget(href: string, from: string): string | undefined {
  if (OUTSIDE.test(href)) return href;
  const [address = '', anchor] = href.split('#');
  const hash = anchor ? `#${encodeURIComponent(anchorId(anchor))}` : '';
  if (address === '') return hash || undefined;
  const named = fileNamed(address, from);
  if (named === undefined) return undefined;
  // As on a forge, a folder shows its README. A name such as LICENSE or Makefile is a file's.
  const path = /(^|\/)(?![A-Z][A-Za-z]*$)[^./]*$/.test(named)
    ? named.replace(/([^/])\/?$/, '$1/') + 'README.md'
    : named;
  if (path.endsWith('.discussion.md')) return pageOf.discussion(path);
  return SERVED_TEXT.test(path) || imageType(path) ? pageOf.file(path) + hash : undefined;
}

/** Undefined for an image elsewhere, since loading it would tell its host who is reading. */
export function imageSource(src: string, from: string): string | undefined {
  if (/^data:image\//i.test(src)) return src;
  const path = fileNamed(src, from);
  return path !== undefined && imageType(path)
    ? `/v1/files/${encodeURIComponent(path)}`
    : undefined;
}
