import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';

/** `silent` never answers, `stalled` stops after the headers, `dripping` never ends its body, `failing` sends 503. */
export type Behaviour = 'silent' | 'stalled' | 'dripping' | 'failing';
/** `tls` takes connections and never shakes hands, which is enough to count them. */
export type Protocol = 'http' | 'tls' | 'grpc' | 'smtp';

export interface Server {
  url: string;
  port: number;
  requests: number;
}

const DRIP_EVERY_MS = 100;

/** Servers last as long as the process, so that a late retry cannot reach a port that was given out again. */
export async function startServer(protocol: Protocol, behaviour: Behaviour): Promise<Server> {
  const seen = { url: '', port: 0, requests: 0 };
  const server = SERVERS[protocol](behaviour, () => seen.requests++);
  server.on('connection', (socket) => socket.on('error', () => {}));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  seen.port = (server.address() as net.AddressInfo).port;
  seen.url = `${protocol === 'tls' ? 'https' : 'http'}://127.0.0.1:${seen.port}`;
  return seen;
}

const SERVERS: Record<Protocol, (behaviour: Behaviour, count: () => void) => net.Server> = {
  http: (behaviour, count) =>
    http.createServer((request, response) => {
      count();
      request.resume();
      if (behaviour === 'silent') return;
      const status = behaviour === 'failing' ? 503 : 200;
      response.writeHead(status, {
        'content-type': 'application/json',
        'x-elastic-product': 'Elasticsearch',
      });
      // S3 fails to read an error that is not XML, and then loses its status.
      if (behaviour === 'failing' && request.url?.startsWith('/bucket/')) return void response.end();
      if (behaviour === 'failing') return void response.end('{"statusCode":503,"error":{"message":"down"}}');
      response.write(' ');
      if (behaviour === 'dripping') drip(response, ' ');
    }),

  tls: (_, count) => net.createServer(count),

  grpc: (behaviour, count) =>
    http2.createServer().on('stream', (stream) => {
      count();
      stream.on('error', () => {});
      if (behaviour !== 'failing') return;
      stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '14' }, { endStream: true });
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
