import { escapeMarkdown, oneLine } from '../markdown.js';
import { DEFAULT_PARTICIPANTS } from './built-in-templates.js';
import { renderHeader } from './format/header.js';
import { protectProposal } from './format/protect-proposal.js';
import { OPEN } from './parse.js';
import type { NewDiscussion } from './requests.js';
import type { Template } from './template.js';

export function renderNewDiscussion(
  { title, body, participants = DEFAULT_PARTICIPANTS }: NewDiscussion,
  template: Template,
  { id, at }: { id: string; at: string },
): string {
  const header = renderHeader({
    title,
    phase: template.phases[0].name,
    status: OPEN,
    created: at,
    template: template.name,
    participants: participants.join(', '),
    id,
  });
  const proposal = protectProposal(body);
  const bringsHeading = proposal.split('\n', 1)[0] === `# ${oneLine(title)}`;
  const heading = bringsHeading ? '' : `# ${escapeMarkdown(title)}`;
  return `${[header, heading, proposal].filter(Boolean).join('\n\n')}\n`;
}
