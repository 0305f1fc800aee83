export { markActionDone } from './actions.js';
export { checkCommit } from './check.js';
export { finishRound } from './closing.js';
export { holdDocument } from './opening.js';
export { writePermit as githubWritePermit } from './permit.js';
export { followIssue, pollRounds } from './poll.js';
export { remindOfPostponed } from './postponement.js';
export { followPull } from './pulls.js';
export { decisionRound } from './round.js';
