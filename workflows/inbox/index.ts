export { dailyDigest, personalDigest } from './digest.js';
