export { deliberation } from './deliberation.js';
export { addComment, changePhase, createDiscussion } from './edits.js';
export { turn } from './turn.js';
