import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';

/**
 * `silent` never answers, `stalled` stops after the headers, `dripping` never ends its body, `failing` sends 503.
 * `busy` (503) and `limiting` (429) ask the caller to come back later.
 */
export type Behaviour = 'silent' | 'stalled' | 'dripping' | 'failing' | 'busy' | 'limiting';
/** `tls` takes connections and never shakes hands, which is enough to count them. */
export type Protocol = 'http' | 'tls' | 'grpc' | 'smtp';

export interface Server {
  url: string;
  port: number;
  requests: number;
  /** When each request arrived. */
  times: number[];
}

export const RETRY_AFTER_MS = 5_000;
const ERROR_STATUS: Partial<Record<Behaviour, number>> = { failing: 503, busy: 503, limiting: 429 };
const DOWN_BODY = { statusCode: 503, error: { message: 'down' } };
const DRIP_EVERY_MS = 100;

/** Servers last as long as the process, so that a late retry cannot reach a port that was given out again. */
export async function startServer(
  protocol: Protocol,
  behaviour: Behaviour,
  downBody: object = DOWN_BODY,
): Promise<Server> {
  const seen = { url: '', port: 0, requests: 0, times: [] as number[] };
  const server = SERVERS[protocol](
    behaviour,
    () => (seen.requests = seen.times.push(performance.now())),
    downBody,
  );
  server.on('connection', (socket) => socket.on('error', () => {}));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  seen.port = (server.address() as net.AddressInfo).port;
  seen.url = `${protocol === 'tls' ? 'https' : 'http'}://127.0.0.1:${seen.port}`;
  return seen;
}

const SERVERS: Record<Protocol, (behaviour: Behaviour, count: () => void, downBody: object) => net.Server> = {
  http: (behaviour, count, downBody) =>
    http.createServer((request, response) => {
      count();
      request.resume();
      if (behaviour === 'silent') return;
      const status = ERROR_STATUS[behaviour] ?? 200;
      if (behaviour === 'busy' || behaviour === 'limiting')
        response.setHeader('retry-after', RETRY_AFTER_MS / 1000);
      response.writeHead(status, {
        'content-type': 'application/json',
        'x-elastic-product': 'Elasticsearch',
      });
      // S3 fails to read an error that is not XML, and then loses its status.
      if (status !== 200 && request.url?.startsWith('/bucket/')) return void response.end();
      if (status !== 200) return void response.end(JSON.stringify(downBody));
      response.write(' ');
      if (behaviour === 'dripping') drip(response, ' ');
    }),

  tls: (_, count) => net.createServer(count),

  grpc: (behaviour, count, { code = 14 }: { code?: number }) =>
    http2.createServer().on('stream', (stream) => {
      count();
      stream.on('error', () => {});
      if (behaviour !== 'failing') return;
      stream.respond({ 'content-type': 'application/grpc', 'grpc-status': code }, { endStream: true });
    }),

  smtp: (behaviour, count) =>
    net.createServer((socket) => {
      count();
      socket.write('220 ready\r\n');
      socket.once('data', () => {
        if (behaviour === 'dripping') drip(socket, '250-wait\r\n');
        if (behaviour === 'failing') socket.end('421 down\r\n');
      });
    }),
};

function drip(stream: NodeJS.WritableStream, text: string) {
  const timer = setInterval(() => stream.write(text), DRIP_EVERY_MS).unref();
  stream.on('close', () => clearInterval(timer));
}
