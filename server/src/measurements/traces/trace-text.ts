import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { ImportRefused } from '../observation';

/** Small enough that what is parsed from it is collected young. */
const CHUNK_BYTES = 2 ** 16;
const AS_JSON = 'export the traces as JSON';

/** The text of a file or a pipe, in pieces, gunzipped if need be. A refusal follows the file's name. */
export async function* textOf(file: string): AsyncGenerator<string> {
  let [head, bytes] = await peek(createReadStream(file, { highWaterMark: CHUNK_BYTES }));
  if (head[0] === 0x1f && head[1] === 0x8b) {
    // A failure on either side reaches the reader of the last stream.
    [head, bytes] = await peek(pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined));
  }
  const decoder = new StringDecoder();
  let isFirst = true;
  for await (const chunk of bytes) {
    const problem = isFirst ? notJson(head) : undefined;
    if (problem) throw new ImportRefused(problem);
    const text = decoder.write(chunk);
    yield isFirst ? text.replace(/^\uFEFF/, '') : text;
    isFirst = false;
  }
}

async function peek(stream: AsyncIterable<Buffer>): Promise<[Buffer, AsyncIterable<Buffer>]> {
  const chunks = stream[Symbol.asyncIterator]();
  const first = await chunks.next();
  async function* all(): AsyncGenerator<Buffer> {
    try {
      for (let next = first; !next.done; next = await chunks.next()) yield next.value;
    } finally {
      await chunks.return?.();
    }
  }
  return [first.done ? Buffer.alloc(0) : first.value, all()];
}

/** What else people take for a trace file. The Collector puts a length before each binary message. */
function notJson(head: Buffer): string | undefined {
  const start = head.toString('latin1', 0, 512);
  if (start.slice(0, 8).includes('\x28\xb5\x2f\xfd'))
    return 'is compressed with zstd; unpack it, or export the traces with no compression';
  if (start.startsWith('PK\x03\x04') || start.startsWith('ustar', 257))
    return 'is an archive; unpack it, and import the files in it';
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) return 'is in UTF-16; save it as UTF-8';
  if (head.subarray(0, 512).some((byte) => byte < 9 || (byte > 13 && byte < 27)))
    return start.startsWith('\n') || (start.startsWith('\0') && start[4] === '\n')
      ? `is protobuf; ${AS_JSON}`
      : `is binary, not JSON; ${AS_JSON}`;
  return /^(\xef\xbb\xbf)?\s*([[{]|$)/.test(start) ? undefined : `is not JSON; ${AS_JSON}`;
}
