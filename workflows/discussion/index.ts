export { deliberation } from './deliberation.js';
export { addComment, changePhase, createDiscussion, editProposal } from './edits.js';
export { turn } from './turn.js';
