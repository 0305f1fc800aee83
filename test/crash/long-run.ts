// `npm run test:crash [-- --kills N --seed N --store folder|github|gitea]`
import { parseArgs } from 'node:util';
import { crashRun } from './crash-run.js';
import { pullCrashRun } from './pull-run.js';

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    store: { type: 'string', default: 'folder' },
  },
});

const plan = { kills: Number(values.kills), seed: Number(values.seed), log: console.error };
const report =
  values.store === 'gitea'
    ? await pullCrashRun(plan)
    : await crashRun({ ...plan, store: values.store === 'github' ? 'github' : 'folder' });
console.log(JSON.stringify(report, null, 2));
process.exit(report.findings.length === 0 ? 0 : 1);
