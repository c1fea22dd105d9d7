import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import type { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Row } from './rows';

/** `late` is answered after `healthy`, `poll` after a silence, and `stream` in pieces. */
export type Condition =
  'healthy' | 'large' | 'late' | 'refused' | 'down' | 'hang' | 'stall' | 'stream' | 'poll';

/** A call says in its id how it is to be answered. */
export const ID = /case([a-z]+)\d+x/;
export const PIECES = 25;
export const SLOW_MS = 2500;
const LATE_MS = 50;
const PADDING = 'a'.repeat(2 ** 20);

interface Exchange {
  /** Sends what comes before the body. */
  begin(condition: Condition): void;
  piece(): void;
  succeed(id: string, padding: string): void;
  fail(isDown: boolean): void;
  end(): void;
}

/** A loopback server that speaks just enough of the client's protocol. */
export async function startDependency({ protocol, dialect }: Pick<Row, 'protocol' | 'dialect'>) {
  const seen = new Map<string, { requests: number; open: number }>();
  const countsOf = (id: string) => seen.get(id) ?? seen.set(id, { requests: 0, open: 0 }).get(id)!;

  async function answer(request: string, connection: Writable, exchange: Exchange) {
    const [id = '', condition] = (ID.exec(request) ?? []) as [string?, Condition?];
    countsOf(id).requests++;
    if (connection.destroyed) return;
    countsOf(id).open++;
    connection.on('close', () => countsOf(id).open--);
    if (condition === 'hang') return;
    if (condition === 'refused' || condition === 'down') return exchange.fail(condition === 'down');
    if (condition === 'stall' || condition === 'stream') exchange.begin(condition);
    if (condition === 'stall') return;
    if (condition === 'stream') {
      for (let count = 0; count < PIECES && !connection.destroyed; count++) {
        exchange.piece();
        await sleep(SLOW_MS / PIECES);
      }
      return exchange.end();
    }
    if (condition === 'poll' || condition === 'late') await sleep(condition === 'poll' ? SLOW_MS : LATE_MS);
    if (!connection.destroyed) exchange.succeed(id, condition === 'large' ? PADDING : '');
  }

  const server = { http: httpServer, grpc: grpcServer, smtp: smtpServer }[protocol ?? 'http'](
    answer,
    dialect,
  );
  server.on('connection', (socket) => socket.on('error', () => {}));
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  return { port: (server.address() as net.AddressInfo).port, countsOf };
}

type Answer = (request: string, connection: Writable, exchange: Exchange) => void;

function bodyIn(dialect: Row['dialect'], id: string, padding: string) {
  const item = { id, padding };
  if (dialect === 'telegram') return { ok: true, result: item };
  if (dialect === 'trpc') return { result: { data: item } };
  if (dialect === 'gemini') return { candidates: [{ content: { parts: [{ text: id + padding }] } }] };
  const message = { role: 'assistant', content: id + padding };
  const choices = [{ index: 0, message, delta: message, finish_reason: 'stop' }];
  if (dialect === 'chat')
    return { id: 'chat', object: 'chat', model: 'model', created: 1, usage: {}, choices };
  const content = [{ type: 'text', text: id }];
  if (dialect === 'anthropic')
    return { ...item, type: 'content_block_delta', delta: { text: id }, content, usage: {} };
  return { ...item, ok: true, body: id, data: { id }, result: { id } };
}

function httpServer(answer: Answer, dialect: Row['dialect']): net.Server {
  const isXml = dialect === 's3' || dialect === 'blob';
  const sendsEvents = dialect !== undefined && !isXml;
  const server = http.createServer(async (request, response) => {
    const head = (status: number, headers = {}) =>
      response.writeHead(status, {
        'content-type': isXml ? 'application/xml' : 'application/json',
        'x-elastic-product': 'Elasticsearch',
        ...headers,
      });
    const body = await text(request).catch(() => '');
    answer(`${request.url} ${body}`, response, {
      begin(condition) {
        if (condition === 'stall') return void head(200).write(' ');
        head(
          200,
          sendsEvents ? { 'content-type': 'text/event-stream' } : { 'content-length': PIECES, etag: 'a' },
        );
      },
      piece() {
        const name = dialect === 'anthropic' ? 'event: content_block_delta\n' : '';
        response.write(sendsEvents ? `${name}data: ${JSON.stringify(bodyIn(dialect, '.', ''))}\n\n` : '.');
      },
      succeed(id, padding) {
        if (isXml) return void head(200, { 'x-amz-version-id': id, 'x-ms-version-id': id }).end();
        if (dialect === 'rss')
          return void head(200).end(`<rss version="2.0"><channel><title>${id}</title></channel></rss>`);
        if (dialect === 'mcp') {
          const result = { content: [{ type: 'text', text: id + padding }] };
          return void head(200).end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, result }));
        }
        // Connect refuses a field that it does not know.
        const isStrict = request.headers['connect-protocol-version'];
        head(200).end(JSON.stringify(isStrict ? { id, padding } : bodyIn(dialect, id, padding)));
      },
      fail(isDown) {
        const status = isDown ? 500 : 404;
        const error = { message: 'no', code: -32603, data: { httpStatus: status } };
        const code = isDown ? 'unavailable' : 'not_found';
        head(status).end(
          isXml
            ? `<Error><Code>${isDown ? 'InternalError' : 'NoSuchKey'}</Code></Error>`
            : JSON.stringify({ statusCode: status, error_code: status, code, message: 'no', error }),
        );
      },
      end: () => response.end(),
    });
  });
  // A connection that the server closes just as it is reused would fail a healthy call.
  return Object.assign(server, { keepAliveTimeout: 0 });
}

function grpcServer(answer: Answer, dialect: Row['dialect']): net.Server {
  // Pub/Sub would retry an unavailable server for a minute.
  const downStatus = dialect === 'pubsub' ? '15' : '14';
  return http2.createServer().on('stream', (stream) => {
    const type = { 'content-type': 'application/grpc' };
    const send = (message: string) => {
      const prefix = Buffer.alloc(5);
      prefix.writeUInt32BE(message.length, 1);
      stream.write(Buffer.concat([prefix, Buffer.from(message)]));
    };
    const begin = () => stream.respond(type, { waitForTrailers: true });
    stream.on('error', () => {}).on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
    stream.once('data', (request) =>
      answer(String(request), stream, {
        begin,
        piece: () => send('.'),
        succeed(id, padding) {
          begin();
          // A list of message ids, in protobuf.
          send(dialect === 'pubsub' ? `\n${String.fromCharCode(id.length)}${id}` : id + padding);
          stream.end();
        },
        fail: (isDown) =>
          stream.respond({ ...type, 'grpc-status': isDown ? downStatus : '5' }, { endStream: true }),
        end: () => stream.end(),
      }),
    );
  });
}

function smtpServer(answer: Answer): net.Server {
  return net.createServer({ noDelay: true }, (socket) => {
    let received = '';
    socket.write('220 ready\r\n');
    socket.on('data', (chunk) => {
      const isInMessage = received.includes('\r\nDATA\r\n');
      received += chunk;
      if (!isInMessage)
        return void socket.write(received.endsWith('DATA\r\n') ? '354 go on\r\n' : '250 ok\r\n');
      if (!received.endsWith('\r\n.\r\n')) return;
      answer(received, socket, {
        begin: () => socket.write('250-wait\r\n'),
        piece: () => socket.write('250-.\r\n'),
        succeed: (id) => socket.write(`250 ${id}\r\n`),
        fail: (isDown) => socket.write(isDown ? '421 down\r\n' : '550 no such user\r\n'),
        end: () => socket.write('250 ok\r\n'),
      });
      received = '';
    });
  });
}
