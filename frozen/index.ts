export { feedbackRound, openRound, wrapUpRound } from './0.3/hand-over.js';
export { holdFile } from './0.3/workflows/opening.js';
