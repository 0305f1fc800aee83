import type { Forge, IssueContent } from '../../adapters/forge/forge.js';
import type { Brief } from '../../domain/round/brief.js';
import { readIssue } from '../../domain/round/issue-venue.js';
import { issueLabels, linkLabel, REPLACED_LABELS } from '../../domain/round/labels.js';
import type { VenueAddress } from '../../domain/round/state.js';
import { issueBody, issueTitle } from '../../domain/round/templates/issue.js';
import { commentFor, workflowDocsComment } from '../../domain/round/templates/messages.js';
import type { RoundContext } from './context.js';
import type { Venue } from './venue.js';

export async function openVenue(
  context: RoundContext,
  round: Brief,
): Promise<{ venue: VenueAddress; warnings: string[] }> {
  const forge = context.requireForge();
  const content = contentOf(forge, round);
  const { issue, warnings } = await forge.createIssue(round.uid, content, round.opened_at);
  return { venue: { kind: 'issue', number: issue.number, url: issue.url }, warnings };
}

export function issueVenue(forge: Forge, { number }: VenueAddress): Venue {
  const comment = (key: string, body: string): Promise<string[]> =>
    forge.comment(number, key, body).then(() => []);
  return {
    async read(request) {
      const issue = await forge.issue(number);
      if (!issue) return readIssue({ issue, comments: [], linked: [] }, request);
      const labelled = await forge.findIssues([linkLabel(number)], 'all');
      const comments = await forge.comments(number);
      const linked = labelled.filter((other) => other.number !== number);
      return readIssue({ issue, comments, linked }, request);
    },

    async write(round, effect) {
      const [{ uid }, { markup }] = [round, forge];
      switch (effect.kind) {
        case 'notify':
          return comment(effect.notice.key, commentFor(round, effect.notice, markup));
        case 'link_workflow_docs':
          return comment(`${uid}-workflow-docs`, workflowDocsComment(effect.outcome, markup));
        case 'show': {
          // An open round's edit leaves the state alone, or it could undo a closing not yet read.
          const state = round.outcome && (round.outcome === 'approved' ? 'completed' : 'abandoned');
          const content = { ...contentOf(forge, round), replacePrefixes: REPLACED_LABELS };
          return (await forge.updateIssue(number, { ...content, state })).warnings;
        }
        case 'reopen_venue':
          return round.outcome ? [] : (await forge.updateIssue(number, { state: 'open' })).warnings;
        case 'assign':
          if (effect.removed?.length) await forge.unassign(number, effect.removed);
          return effect.logins.length > 0
            ? (await forge.assign(number, effect.logins)).warnings
            : [];
        case 'retire_venue': {
          await forge.comment(
            effect.venue.number,
            `${uid}-replaces`,
            `This review goes on in #${number}.`,
          );
          const [labels, replacePrefixes] = [['review-status:superseded'], ['review-status:']];
          const ending = { labels, replacePrefixes, state: 'abandoned' as const };
          await forge.updateIssue(effect.venue.number, ending);
          return [];
        }
        default:
          return [];
      }
    },
  };
}

function contentOf({ markup }: Forge, round: Brief): IssueContent {
  return {
    title: issueTitle(round, markup),
    body: issueBody(round, markup),
    labels: issueLabels(round),
  };
}
