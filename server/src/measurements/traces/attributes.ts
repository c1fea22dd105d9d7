import type { Observation } from '../observation';

/** What is read of a span's attributes, under the names of the new and the old conventions. */
const NAMES = {
  method: ['http.request.method', 'http.method'],
  route: ['http.route'],
  url: ['url.full', 'http.url'],
  path: ['url.path', 'http.target'],
  address: ['server.address', 'net.peer.name'],
  port: ['server.port', 'net.peer.port'],
  hostHeader: ['http.host'],
  status: ['http.response.status_code', 'http.status_code'],
  database: ['db.system.name', 'db.system'],
  rpc: ['rpc.system.name', 'rpc.system'],
  queue: ['messaging.destination.name', 'messaging.destination'],
  file: ['code.file.path', 'code.filepath'],
  line: ['code.line.number', 'code.lineno'],
  // Jaeger and Zipkin keep these among the attributes.
  error: ['error'],
  outcome: ['otel.status_code'],
  traceState: ['w3c.tracestate'],
  sampler: ['sampler.type'],
  samplerRate: ['sampler.param'],
};

export type Attributes = Partial<Record<keyof typeof NAMES, string>>;
export type SpanKind = 'server' | 'client' | 'consumer';

const FIELDS = new Map<unknown, keyof Attributes>(
  Object.entries(NAMES).flatMap(([field, names]) => names.map((name) => [name, field as keyof Attributes])),
);

export function keep(attributes: Attributes, name: unknown, value: unknown): void {
  const field = FIELDS.get(name);
  if (field && value !== undefined && typeof value !== 'object') attributes[field] ??= String(value);
}

const URL_PARTS = /^[a-z][a-z\d+.-]*:\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/i;
const LONGEST_HOST = 260;

/** Says what a span was, from its kind and attributes. */
export function describe(span: Observation, kind: SpanKind, attributes: Attributes): void {
  const { method, route, url, path, status, database, rpc, file, line } = attributes;
  const parts = url === undefined ? undefined : URL_PARTS.exec(url);
  span.method = method?.toUpperCase();
  span.path = parts ? parts[2] : path?.replace(/[?#].*/s, '');
  span.sampleRate = statedRate(attributes);
  if (kind !== 'client') {
    span.kind = kind === 'server' ? 'request' : 'job';
    span.route = kind === 'server' ? route : attributes.queue;
  } else if (database === undefined && (method ?? url ?? rpc) !== undefined) {
    span.host = (parts?.[1] || addressIn(attributes))
      ?.slice(0, LONGEST_HOST)
      .toLowerCase()
      .replace(/:(80|443)$/, '');
    span.kind = span.host ? 'call' : 'wait';
    span.hasFailed ||= Number(status) >= 400;
    if (file !== undefined && line !== undefined) span.source = { file, line: Number(line) };
  } else if (database !== undefined) span.kind = 'wait';
}

function addressIn({ address, port, hostHeader }: Attributes): string | undefined {
  return address && port ? `${address}:${port}` : (hostHeader ?? address);
}

/** A threshold is the share that is left out, as hexadecimal digits after the point. */
function statedRate({ traceState, sampler, samplerRate }: Attributes): number | undefined {
  const threshold = traceState && /(?:^|,)\s*ot=(?:[^,]*;)?th:([\da-f]{1,14})/.exec(traceState)?.[1];
  if (threshold) return 1 - parseInt(threshold, 16) / 16 ** threshold.length || undefined;
  const rate = sampler === 'probabilistic' ? Number(samplerRate) : NaN;
  return rate > 0 && rate <= 1 ? rate : undefined;
}
