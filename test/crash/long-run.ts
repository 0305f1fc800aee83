// `npm run test:crash [-- --kills N --seed N --store folder|github]`
import { parseArgs } from 'node:util';
import { crashRun } from './crash-run.js';

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    store: { type: 'string', default: 'folder' },
  },
});

const report = await crashRun({
  kills: Number(values.kills),
  seed: Number(values.seed),
  store: values.store === 'github' ? 'github' : 'folder',
  log: (line) => console.error(line),
});
console.log(JSON.stringify(report, null, 2));
process.exit(report.findings.length === 0 ? 0 : 1);
