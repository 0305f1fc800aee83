import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { DATA_CONVERTER } from '../../../worker/data-converter.js';

const [codec] = DATA_CONVERTER.payloadCodecs!;
const noise = createHash('shake256', { outputLength: 300_000 }).update('seed').digest();

it('stores a text once although a large payload holds it twice', async () => {
  const data = Buffer.concat([noise, noise]);
  const encoded = await codec!.encode([{ metadata: {}, data }]);
  expect(encoded[0]!.data!.length).toBeLessThan(1.1 * noise.length);
  expect(data.equals((await codec!.decode(encoded))[0]!.data!)).toBe(true);
});

it('reads a payload as 0.3.0 compressed it', async () => {
  const stored = { metadata: { 'plenum-compression': Buffer.from('gzip') }, data: gzipSync(noise) };
  expect(noise.equals((await codec!.decode([stored]))[0]!.data!)).toBe(true);
});
