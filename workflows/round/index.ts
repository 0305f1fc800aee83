export { githubWritePermit } from '../github/permit.js';
export { holdFile, openRound } from './opening.js';
export { followIssue, pollRounds } from './poll.js';
export { feedbackRound } from './round.js';
export { wrapUpRound } from './wrap-up.js';
