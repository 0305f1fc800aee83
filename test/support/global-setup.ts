import { execaNode } from 'execa';
import { ensureTemporal } from '../../cli/temporal/binary.js';

export default async function setup() {
  await execaNode('scripts/build.js', { stdio: 'inherit', env: { NODE_ENV: 'production' } });
  await ensureTemporal(process.env);
}
