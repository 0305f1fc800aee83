// `npm run bench [name…]`: each benchmark in a process of its own, one after another.
import { cpus, totalmem } from 'node:os';
import { basename } from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';

const all = (await glob('bench/*.bench.ts')).map((file) => basename(file, '.bench.ts')).sort();
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark ${unknown.join(', ')}. There are: ${all.join(', ')}.`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : all) {
  const { failed } = await execa('tsx', [`bench/${name}.bench.ts`], {
    preferLocal: true,
    stdio: 'inherit',
    reject: false,
  });
  if (failed) process.exitCode = 1;
}
