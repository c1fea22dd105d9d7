import { subscribe } from 'node:diagnostics_channel';
import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import http2, { type ClientHttp2Session, type OutgoingHttpHeaders } from 'node:http2';
import https from 'node:https';
import { parseAddress } from '../addresses';
import { now, type Outcome } from '../events';
import { type EndCall, startHttpCall } from './calls';
import { after } from './patch';

interface UndiciMessage {
  request: { origin: string | URL; method: string; path: string };
  response: { statusCode: number };
}

const underWay = new WeakMap<object, { end: EndCall; status?: number }>();

/** Nothing here listens for `error` or `response`, since a listener for either changes what Node does. */
export function watchHttpCalls(): void {
  watchNodeRequests();
  watchUndici();
  after(http2, 'connect', (_, session, [authority]) => watchSession(session, authority as string | URL));
}

function start(origin: string, method: string, path: string): EndCall {
  const to = parseAddress(origin);
  return to ? startHttpCall(to, method, path) : () => undefined;
}

function watchNodeRequests(): void {
  const watch = (_: unknown, request: ClientRequest): void => {
    const host = String(request.getHeader('host') ?? request.host);
    const call = { end: start(`${request.protocol}//${host}`, request.method, request.path) };
    underWay.set(request, call);
    request.once('close', () => call.end(outcomeOf(underWay.get(request)?.status)));
  };
  for (const client of [http, https]) {
    after(client, 'request', watch);
    after(client, 'get', watch);
  }
  subscribe('http.client.response.finish', (message) => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    const call = underWay.get(request);
    if (!call) return;
    const headersAt = now();
    call.status = response.statusCode;
    request.prependOnceListener('close', () => {
      // A body that nobody reads stays open until its socket closes, which is no part of the latency.
      const isUnread = response.readableFlowing === null && !response.readableDidRead;
      call.end(
        outcomeOf(isUnread || response.complete ? call.status : undefined),
        isUnread ? headersAt : now(),
      );
    });
  });
}

/** Node's `fetch` is undici too. */
function watchUndici(): void {
  const on = (name: string, take: (message: UndiciMessage) => void): void =>
    subscribe(`undici:request:${name}`, (message) => take(message as UndiciMessage));
  on('create', ({ request }) =>
    underWay.set(request, { end: start(String(request.origin), request.method, request.path) }),
  );
  on('headers', ({ request, response }) => {
    const call = underWay.get(request);
    if (call) call.status = response.statusCode;
  });
  on('trailers', ({ request }) => {
    const call = underWay.get(request);
    call?.end(outcomeOf(call.status));
  });
  on('error', ({ request }) => underWay.get(request)?.end('no-answer'));
}

function watchSession(session: ClientHttp2Session, authority: string | URL): void {
  const origin = typeof authority === 'string' ? authority : `${authority.protocol}//${authority.host}`;
  after(session, 'request', (_, stream, [given]) => {
    const headers = (given ?? {}) as OutgoingHttpHeaders;
    const named = headers[':authority'];
    const end = start(
      named ? `${origin.split('//')[0]}//${named}` : origin,
      String(headers[':method'] ?? 'GET'),
      String(headers[':path'] ?? '/'),
    );
    let outcome: Outcome = 'no-answer';
    const read = (fields: Record<string, unknown>): void => {
      const isError = Number(fields[':status']) >= 400 || Number(fields['grpc-status']) > 0;
      outcome = isError || outcome === 'error' ? 'error' : 'success';
    };
    stream.on('response', read).on('trailers', read);
    stream.once('close', () =>
      end(stream.rstCode === http2.constants.NGHTTP2_NO_ERROR ? outcome : 'no-answer'),
    );
    // A stream to a silent peer may never emit `close`.
    after(stream, 'close', () => outcome === 'no-answer' && end(outcome));
  });
}

function outcomeOf(status: number | undefined): Outcome {
  return status === undefined ? 'no-answer' : status < 400 ? 'success' : 'error';
}
