import net from 'node:net';
import tls from 'node:tls';
import { type Address, formatAddress, LOOPBACK } from '../addresses';
import { type CallSite, now } from '../events';
import { siteOfCall } from './call-sites';
import { type EndCall, startCall } from './calls';
import { after, wrap } from './patch';
import { currentRequest, type OpenRequest } from './requests';
import { report } from './run-folder';
import { relayPortFor } from './target';

const HTTP_REQUEST = /^[A-Z]+ \S+ HTTP\/|^(GET|HEAD|POST|PUT|PATCH|DELETE) \//;
const SNIFFED_BYTES = 200;

const peers = new WeakMap<net.Socket, { to: Address; site: CallSite | undefined }>();

/** Sends the drilled dependency's connections to the relay, and times the exchanges of those that do not speak HTTP. */
export function watchConnections(): void {
  wrap(net.Socket.prototype, 'connect', (socket, args, connect) => {
    const { options, listener } = connectArguments(args);
    if (options.path || !options.port) return connect(args);
    const to = { host: (options.host || 'localhost').toLowerCase(), port: Number(options.port) };
    const site = siteOfCall(formatAddress(to));
    const port = relayPortFor(to, site);
    if (port) report({ type: 'relayed', at: now(), address: formatAddress(to) });
    // TLS keeps the options that it was given, so the certificate is still checked against the real name.
    const relayed = { ...options, host: LOOPBACK, port, family: 4, localAddress: undefined };
    connect(port ? [relayed, listener] : args);
    watchExchanges(socket, to, site);
    return socket;
  });
  after(tls, 'connect', (_, secure, args) => {
    const plain = (args.find((each) => typeof each === 'object') as tls.ConnectionOptions | undefined)
      ?.socket;
    const peer = plain instanceof net.Socket && peers.get(plain);
    if (peer) watchExchanges(secure, peer.to, peer.site);
  });
}

function connectArguments(given: unknown[]): {
  options: Partial<net.TcpSocketConnectOpts & net.IpcSocketConnectOpts>;
  listener: unknown;
} {
  // `net.connect` hands them over in an array.
  const args: unknown[] = Array.isArray(given[0]) ? given[0] : given;
  const [first, second] = args;
  const listener = args.find((each) => typeof each === 'function');
  if (typeof first === 'object') return { options: first ?? {}, listener };
  return {
    options: { port: Number(first), host: typeof second === 'string' ? second : undefined },
    listener,
  };
}

/** An exchange lasts from a request's write until something comes back. Nothing that is sent is kept. */
function watchExchanges(socket: net.Socket, to: Address, site: CallSite | undefined): void {
  const isWatched = peers.has(socket);
  peers.set(socket, { to, site });
  if (isWatched) return;
  const waiting = new Map<OpenRequest | undefined, EndCall>();
  const { write, push } = socket;
  let isFirst = true;
  after(socket, 'write', (_, __, [chunk]) => {
    if (isFirst && HTTP_REQUEST.test(String((chunk as string | Buffer).slice(0, SNIFFED_BYTES))))
      return void Object.assign(socket, { write, push });
    const request = currentRequest();
    if (!waiting.has(request)) waiting.set(request, startCall(to, { site: isFirst ? site : undefined }));
    isFirst = false;
  });
  wrap(socket, 'push', (_, args, original) => {
    // Answers come in the order of the questions, and several may come at once.
    for (const [request, end] of args[0] === null ? [] : waiting) {
      waiting.delete(request);
      end('success');
      if (!request?.isAnswered) break;
    }
    return original(args);
  });
  socket.on('close', () => {
    waiting.forEach((end) => end('no-answer'));
    waiting.clear();
  });
}
