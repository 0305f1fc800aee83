import { promisify } from 'node:util';
import { brotliCompress, brotliDecompress, constants, gunzip } from 'node:zlib';
import type { DataConverter, Payload } from '@temporalio/common';

/** Smaller payloads stay readable in the Temporal UI. */
const COMPRESS_ABOVE_BYTES = 256 * 1024;
const MARK = 'plenum-compression';
/** Brotli finds a text again megabytes later, as a round's history repeats its reasons. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

async function compress(payload: Payload): Promise<Payload> {
  if (!payload.data || payload.data.length <= COMPRESS_ABOVE_BYTES) return payload;
  const metadata = { ...payload.metadata, [MARK]: Buffer.from('br') };
  return { metadata, data: await promisify(brotliCompress)(payload.data, BROTLI) };
}

async function expand(payload: Payload): Promise<Payload> {
  const { [MARK]: compression, ...metadata } = payload.metadata ?? {};
  if (!compression || !payload.data) return payload;
  const decompress = Buffer.from(compression).toString() === 'gzip' ? gunzip : brotliDecompress;
  return { metadata, data: await promisify(decompress)(payload.data) };
}

/** Keeps a full round's state under Temporal's 2 MB. Every client, worker and replay needs it. */
export const DATA_CONVERTER: DataConverter = {
  payloadCodecs: [
    {
      encode: (payloads) => Promise.all(payloads.map(compress)),
      decode: (payloads) => Promise.all(payloads.map(expand)),
    },
  ],
};
