import { DiscussionListing } from '../../adapters/store/discussion-listing.js';
import { discussionSettings } from '../../config/discussions.js';
import type { ApiContext } from '../context.js';

const listings = new WeakMap<ApiContext, DiscussionListing>();

/** The one cache that the list and the inbox share. */
export function discussionListing(context: ApiContext): DiscussionListing {
  const listing =
    listings.get(context) ??
    new DiscussionListing(context.store, discussionSettings(context.config));
  listings.set(context, listing);
  return listing;
}
