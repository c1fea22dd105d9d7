import type { Observation } from '../observation';
import { describe, keep, type Attributes, type SpanKind } from './attributes';

type Fields = Record<string, unknown>;

/** Takes each span, or nothing for one that lacks its ids or times. */
export type TakeSpan = (span: Observation | undefined) => void;

const UNNAMED = 'unknown_service';
const NO_FIELDS: Fields = {};
const KINDS = new Map<unknown, SpanKind>(
  (
    [
      ['server', 2],
      ['client', 3],
      ['consumer', 5],
    ] as const
  ).flatMap(([kind, number]) =>
    [kind, number, String(number), kind.toUpperCase(), `SPAN_KIND_${kind.toUpperCase()}`].map(
      (name) => [name, kind] as const,
    ),
  ),
);

/**
 * Reads the spans in a JSON value of any of the formats. Of a value that is still being parsed, it reads those that
 * are complete and removes them, so that a document of any size takes little memory.
 */
export function takeSpans(value: unknown, isWhole: boolean, take: TakeSpan): void {
  if (Array.isArray(value)) return drain(value, isWhole, (item, whole) => takeSpans(item, whole, take));
  const fields = fieldsOf(value);
  const resources = fields.resourceSpans ?? fields.batches;
  // The query APIs of Jaeger and Tempo wrap their answers.
  const wrapped = fields.data ?? fields.result ?? fields.trace;
  if (resources) drain(resources, isWhole, (item, whole) => takeOtlp(fieldsOf(item), whole, take));
  else if (wrapped) takeSpans(wrapped, isWhole, take);
  else if (!isWhole) return;
  else if (fields.spans && fields.traceID) listOf(fields.spans).forEach((each) => take(jaeger(each, fields)));
  else if (fields.traceId && fields.id && !fields.binaryAnnotations) take(zipkin(fields));
}

/** Only the last item can be incomplete. It stays, as the parser goes on with it. */
function drain(list: unknown, isWhole: boolean, read: (item: unknown, isWhole: boolean) => void): void {
  const items = listOf(list);
  items.forEach((item, index) => read(item, isWhole || index < items.length - 1));
  if (!isWhole) items.splice(0, items.length - 1);
}

function takeOtlp(batch: Fields, isWhole: boolean, take: TakeSpan): void {
  if (!isWhole && !Object.keys(batch).slice(0, -1).includes('resource')) return;
  const named = listOf(fieldsOf(batch.resource).attributes).find(
    (each) => fieldsOf(each).key === 'service.name',
  );
  const service = textOf(fieldsOf(fieldsOf(named).value).stringValue) ?? UNNAMED;
  drain(batch.scopeSpans ?? batch.instrumentationLibrarySpans, isWhole, (scope, isScopeWhole) =>
    drain(fieldsOf(scope).spans, isScopeWhole, (span, isSpanWhole) => {
      if (isSpanWhole) take(otlp(fieldsOf(span), service));
    }),
  );
}

function otlp(fields: Fields, service: string): Observation | undefined {
  const startMs = Number(fields.startTimeUnixNano) / 1e6;
  const durationMs = Number(fields.endTimeUnixNano) / 1e6 - startMs;
  const span = spanOf(service, fields.traceId, fields.spanId, fields.parentSpanId, startMs, durationMs);
  const kind = KINDS.get(fields.kind);
  if (!span || !kind) return span;
  const attributes: Attributes = { traceState: textOf(fields.traceState) };
  for (const each of listOf(fields.attributes)) {
    const { key, value } = fieldsOf(each);
    const { stringValue, intValue, doubleValue } = fieldsOf(value);
    keep(attributes, key, stringValue ?? intValue ?? doubleValue);
  }
  const { code } = fieldsOf(fields.status);
  span.hasFailed = code === 2 || code === '2' || code === 'STATUS_CODE_ERROR';
  describe(span, kind, attributes);
  return span;
}

function jaeger(value: unknown, trace: Fields): Observation | undefined {
  const fields = fieldsOf(value);
  const process = fieldsOf(fields.process ?? fieldsOf(trace.processes)[String(fields.processID)]);
  const references = listOf(fields.references).map(fieldsOf);
  const parent = references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0];
  const span = spanOf(
    textOf(process.serviceName) ?? UNNAMED,
    fields.traceID,
    fields.spanID,
    parent?.spanID,
    Number(fields.startTime) / 1000,
    Number(fields.duration) / 1000,
  );
  const tags = listOf(fields.tags);
  const kind = KINDS.get(fieldsOf(tags.find((tag) => fieldsOf(tag).key === 'span.kind')).value);
  if (!span || !kind) return span;
  const attributes: Attributes = {};
  for (const tag of tags) keep(attributes, fieldsOf(tag).key, fieldsOf(tag).value);
  return describedByTags(span, kind, attributes);
}

function zipkin(fields: Fields): Observation | undefined {
  const span = spanOf(
    textOf(fieldsOf(fields.localEndpoint).serviceName) ?? UNNAMED,
    fields.traceId,
    fields.id,
    fields.parentId,
    Number(fields.timestamp) / 1000,
    // Zipkin leaves out a duration of 0.
    Number(fields.duration ?? 0) / 1000,
  );
  const kind = KINDS.get(fields.kind);
  if (!span || !kind) return span;
  const attributes: Attributes = {};
  const tags = fieldsOf(fields.tags);
  for (const name in tags) keep(attributes, name, tags[name]);
  return describedByTags(span, kind, attributes);
}

function describedByTags(span: Observation, kind: SpanKind, attributes: Attributes): Observation {
  span.hasFailed = attributes.outcome === 'ERROR' || (attributes.error ?? 'false') !== 'false';
  describe(span, kind, attributes);
  return span;
}

function spanOf(
  service: string,
  traceId: unknown,
  spanId: unknown,
  parentId: unknown,
  startMs: number,
  durationMs: number,
): Observation | undefined {
  const trace = idOf(traceId);
  const id = idOf(spanId);
  if (!trace || !id || !(startMs > 0 && durationMs >= 0 && startMs + durationMs < 2 ** 43)) return undefined;
  return { kind: 'other', service, trace, id, parent: idOf(parentId), startMs, durationMs };
}

/** Tempo writes ids in base64, which for 8 or 16 bytes always ends in padding. */
function idOf(value: unknown): string | undefined {
  const id = textOf(value);
  return id?.endsWith('=') ? Buffer.from(id, 'base64').toString('hex') : id;
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : NO_FIELDS;
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
