import { DiscussionListing } from '../../adapters/store/discussions.js';
import { discussionSettings } from '../../config/discussions.js';
import { LISTED_DISCUSSION, type ListedDiscussion } from '../../domain/inbox/work.js';
import type { ApiContext } from '../context.js';

type Listing = DiscussionListing<ListedDiscussion>;

const listings = new WeakMap<ApiContext, Listing>();

/** One for each API, shared by the list of discussions and the inbox. */
export function discussionListing(context: ApiContext): Listing {
  const listing =
    listings.get(context) ??
    new DiscussionListing(context.store, discussionSettings(context.config), LISTED_DISCUSSION);
  listings.set(context, listing);
  return listing;
}
