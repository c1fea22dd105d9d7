import { getSystemErrorMap } from 'node:util';
import { parseChunked } from '@discoveryjs/json-ext';
import { limitPhrase, LIMITS } from '../../limits';
import { ImportRefused, type Observation } from '../observation';
import { takeSpans, type TakeSpan } from './formats';
import { textOf } from './trace-text';

const FORMATS = 'Seawall reads OTLP JSON, Jaeger JSON and Zipkin v2 JSON';
const TRUNCATED =
  'is truncated: it ends in the middle of its data; if it is still being written, stop the exporter first';
const MOST_UNREAD = LIMITS.traceValue.value * 2 ** 20;

/** Streams a file's spans. Gives the number that lack their ids or times. A refusal follows the file's name. */
export async function readTraces(file: string, observe: (span: Observation) => void): Promise<number> {
  let spans = 0;
  let unusable = 0;
  let sinceSpan = 0;
  let values = 0;
  let lastValue: unknown;
  let hasEnded = false;
  const take: TakeSpan = (span) => {
    sinceSpan = 0;
    if (!span) return void unusable++;
    spans++;
    observe(span);
  };
  async function* text(): AsyncGenerator<string> {
    yield* textOf(file);
    hasEnded = true;
  }
  try {
    await parseChunked(text(), {
      mode: 'jsonl',
      onRootValue(value: unknown) {
        values++;
        takeSpans((lastValue = value), true, take);
        // One file may hold metrics and logs too.
        if (spans > 0) sinceSpan = 0;
      },
      onChunk(_, chunk, __, { currentRootValue: value }) {
        const isOpen = value !== lastValue;
        if (isOpen && chunk === null) throw new ImportRefused(TRUNCATED);
        sinceSpan += chunk?.length ?? 0;
        if (isOpen) takeSpans(value, false, take);
        if (sinceSpan > MOST_UNREAD)
          throw new ImportRefused(`goes past ${limitPhrase('traceValue')}; ${FORMATS}`);
      },
    });
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new ImportRefused(
        hasEnded ? TRUNCATED : `is not valid JSON${values > 0 ? `, after record ${values}` : ''}`,
      );
    throw refusalFor(error) ?? error;
  }
  if (spans === 0) throw new ImportRefused(whyNoSpans(lastValue, unusable));
  return unusable;
}

function refusalFor(error: unknown): ImportRefused | undefined {
  const { code, errno = 0, syscall } = error as NodeJS.ErrnoException;
  if (code === 'Z_BUF_ERROR') return new ImportRefused(TRUNCATED);
  if (code?.startsWith('Z_')) return new ImportRefused('is a damaged gzip file');
  if (code === 'EISDIR') return new ImportRefused('is a folder; name the trace files in it');
  return syscall
    ? new ImportRefused(`cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? code}`)
    : undefined;
}

function whyNoSpans(value: unknown, unusable: number): string {
  if (value === undefined) return 'is empty';
  if (unusable > 0) return 'has no span with its ids and its times';
  const has = (key: string): boolean => Object.hasOwn(Object(value) as object, key);
  if (has('resourceMetrics')) return 'holds metrics, not traces';
  return has('resourceLogs') ? 'holds logs, not traces' : `holds no spans; ${FORMATS}`;
}
