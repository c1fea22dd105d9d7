import http from 'node:http';
import https from 'node:https';
import { RandomStreams } from '../simulation/engine/random';
import { LOOPBACK } from './addresses';
import { now, SENT_HEADER } from './events';

/** One `--send`. Its URL is on loopback. */
export interface Stream {
  method: string;
  url: URL;
  perSecond: number;
  headers: Record<string, string>;
  body?: Buffer;
}

export interface SentRequest {
  stream: Stream;
  /** From 1. The service reports it back. */
  number: number;
  at: number;
  endedAt?: number;
  /** Absent where no whole answer came in time. */
  status?: number;
  error?: string;
}

export function isValidHeader(name: string, value: string): boolean {
  try {
    http.validateHeaderName(name);
    http.validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

/** Sends at a steady rate whether or not earlier requests were answered, as a crowd of users does. */
export class Sender {
  readonly sent: SentRequest[] = [];
  private readonly timers = new Map<Stream, NodeJS.Timeout>();
  private readonly random = new RandomStreams(1);
  // A development certificate is seldom trusted, and the peer is this machine.
  private readonly agents = {
    'http:': new http.Agent({ keepAlive: true, timeout: 60_000 }),
    'https:': new https.Agent({ keepAlive: true, timeout: 60_000, rejectUnauthorized: false }),
  };

  constructor(private readonly patienceOf: (stream: Stream) => number) {}

  /** Each request falls somewhere in its own share of the time, so counts are exact and streams do not march in step. */
  start(streams: Stream[]): void {
    const startedAt = now();
    streams.forEach((stream, index) => {
      const random = this.random.arrivals(index);
      let count = 0;
      const nextAt = (): number => startedAt + (1000 * (count++ + random())) / stream.perSecond;
      let dueAt = nextAt();
      const sendDue = (): void => {
        for (; dueAt <= now(); dueAt = nextAt()) this.send(stream);
        this.timers.set(stream, setTimeout(sendDue, dueAt - now()));
      };
      sendDue();
    });
  }

  /** Those that are under way go on. */
  stop(): void {
    this.timers.forEach(clearTimeout);
  }

  close(): void {
    this.stop();
    Object.values(this.agents).forEach((agent) => agent.destroy());
  }

  /** Redirects are not followed, as they may lead anywhere. */
  send(stream: Stream): SentRequest {
    const { method, url, headers, body } = stream;
    const sent: SentRequest = { stream, number: this.sent.length + 1, at: now() };
    this.sent.push(sent);
    const isSecure = url.protocol === 'https:';
    const request = (isSecure ? https : http).request(url, {
      method,
      headers: { ...headers, [SENT_HEADER]: sent.number, ...(body && { 'content-length': body.length }) },
      agent: this.agents[isSecure ? 'https:' : 'http:'],
      signal: AbortSignal.timeout(this.patienceOf(stream)),
      // The name is not looked up, so that nothing can point it elsewhere.
      lookup: (_name, _options, answer) =>
        answer(null, [
          { address: LOOPBACK, family: 4 },
          { address: '::1', family: 6 },
        ]),
    });
    request.on('response', (response) =>
      response.resume().on('end', () => (sent.status = response.statusCode)),
    );
    request.on('error', (error: NodeJS.ErrnoException) => (sent.error = error.code));
    request.on('close', () => (sent.endedAt = now()));
    request.end(body);
    return sent;
  }
}
