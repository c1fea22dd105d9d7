import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import { type IncomingHttpHeaders, type IncomingMessage, ServerResponse } from 'node:http';
import type { Http2Server } from 'node:http2';
import net from 'node:net';
import { now, SENT_HEADER } from '../events';
import { withoutIds, withoutQuery } from '../paths';
import { noteRequest } from './call-sites';
import { currentSite } from './frames';
import { after, wrap } from './patch';
import { report } from './run-folder';

export interface OpenRequest {
  id: number;
  /** Its method and its path without ids. */
  kind: string;
  isAnswered: boolean;
}

/** Express and its like leave the route that they chose on the request. */
type Routed = IncomingMessage & { route?: { path?: unknown } };

const context = new AsyncLocalStorage<OpenRequest>();
const byResponse = new WeakMap<ServerResponse, OpenRequest>();
let lastId = 0;

/** The request that the running code serves. */
export function currentRequest(): OpenRequest | undefined {
  return context.getStore();
}

export function watchRequests(): void {
  subscribe('http.server.request.start', (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const open = arrive(request.socket.localPort, request.method, request.url, request.headers);
    byResponse.set(response, open);
    response.on('close', () => leave(open));
  });
  // `finish` never fires once the caller has left, and it matters most then how long the handler took.
  after(ServerResponse.prototype, 'end', (response) => {
    const open = byResponse.get(response);
    const route = (response.req as Routed | undefined)?.route?.path;
    if (open) answer(open, response.statusCode, typeof route === 'string' ? route : undefined);
  });
  wrap(net.Server.prototype, 'listen', (server, args, listen) => {
    const files = [
      ...currentSite()
        .frames.map(({ file }) => file)
        .reverse(),
      process.argv[1] ?? '',
    ];
    server.once('listening', () => {
      const address = server.address();
      if (address && typeof address === 'object') report({ type: 'listening', port: address.port, files });
      if ('updateSettings' in server) watchStreams(server as Http2Server);
    });
    return listen(args);
  });
}

function watchStreams(server: Http2Server): void {
  const { port } = server.address() as net.AddressInfo;
  server.prependListener('stream', (stream, headers) => {
    const open = arrive(port, headers[':method'], headers[':path'], headers);
    stream.on('close', () => {
      const status = stream.sentHeaders?.[':status'];
      if (stream.aborted || status === undefined) leave(open);
      else answer(open, Number(status));
    });
  });
}

function arrive(port = 0, method = '', url = '', headers: IncomingHttpHeaders): OpenRequest {
  const path = withoutQuery(url);
  const open = { id: ++lastId, kind: `${method} ${withoutIds(path)}`, isAnswered: false };
  const sent = Number(headers[SENT_HEADER]) || undefined;
  report({ type: 'request', id: open.id, at: now(), port, method, path, sent });
  context.enterWith(open);
  noteRequest(open.kind);
  return open;
}

function answer(open: OpenRequest, status: number, route?: string): void {
  if (!open.isAnswered) report({ type: 'answered', id: open.id, at: now(), status, route });
  open.isAnswered = true;
}

function leave({ id, isAnswered }: OpenRequest): void {
  if (!isAnswered) report({ type: 'left', id, at: now() });
}
