import { once } from 'node:events';
import net from 'node:net';
import { type Address, parseAddress } from './addresses';
import { now } from './events';
import { type Run, RunFailed } from './run';
import type { Sender, SentRequest, Stream } from './sender';

/** As `--send` gives it: with a path alone, where the port is not known before the start. */
export type AskedStream = Omit<Stream, 'url'> & { url: URL | string };

const USUAL_WAIT_MS = 60_000;
/** Where the preload is known to have been lost on the way, the rest of the usual wait would be wasted. */
const WAIT_AFTER_OVERWRITE_MS = 10_000;
/** A process reports its port a moment after it opens it. */
const REPORTED_WITHIN_MS = 2000;
/** A command may start several servers. */
const SETTLING_MS = 500;
const WARM_UP_MS = 10_000;
const WARM_UP_PAUSE_MS = 200;

const OVERWRITTEN =
  'a script sets NODE_OPTIONS, which drops the preload; write NODE_OPTIONS="$NODE_OPTIONS …" there';

/** Waits until the command's own processes listen on every port that traffic is to go to. */
export async function whenListening(run: Run, asked: AskedStream[], waitMs?: number): Promise<Stream[]> {
  const { log } = run;
  const wanted = asked.flatMap(({ url }) =>
    typeof url === 'string' ? [] : (parseAddress(url.origin) ?? []),
  );
  const missing = (): Address | undefined =>
    wanted.find(({ port }) => !log.listeners.some((own) => own.port === port));
  const isReady = (): boolean => log.listeners.length > 0 && !missing();
  const startedAt = now();
  let takenSince = Infinity;
  const isHopeless = async (): Promise<boolean> => {
    const address = missing();
    takenSince = address && (await accepts(address)) ? Math.min(takenSince, now()) : Infinity;
    const isLost =
      log.isPreloadOverwritten && waitMs === undefined && now() - startedAt > WAIT_AFTER_OVERWRITE_MS;
    return isLost || now() - takenSince > REPORTED_WITHIN_MS;
  };
  await run.until(async () => isReady() || (await isHopeless()), waitMs ?? USUAL_WAIT_MS);
  if (!isReady())
    throw new RunFailed(whyNotListening(run, missing(), takenSince < Infinity, now() - startedAt));
  for (let known = 0; known < log.listeners.length; await run.wait(SETTLING_MS)) known = log.listeners.length;
  return asked.map(({ url, ...rest }) => ({
    ...rest,
    url: typeof url === 'string' ? onOnlyPort(run, url) : url,
  }));
}

/** Sends one request of each stream until it is answered, since what stands behind the first server may be later. */
export async function warmUp(run: Run, sender: Sender, streams: Stream[]): Promise<void> {
  const deadline = now() + WARM_UP_MS;
  for (const stream of streams) {
    let sent: SentRequest;
    do {
      const latest = (sent = sender.send(stream));
      if (!(await run.until(() => latest.endedAt !== undefined))) return;
      if ((sent.status ?? 500) >= 500) await run.wait(WARM_UP_PAUSE_MS);
    } while ((sent.status ?? 500) >= 500 && now() < deadline);
  }
}

/** Why a process of the command may have gone unseen. Nothing where there is no sign of that. */
export function whyUnseen({ log }: Run): string | undefined {
  if (log.isPreloadOverwritten) return OVERWRITTEN;
  return log.pids.size === 0
    ? 'no Node process of the command loaded the preload; it must run on this machine, and keep NODE_OPTIONS'
    : undefined;
}

function whyNotListening(run: Run, missing: Address | undefined, isTaken: boolean, waitedMs: number): string {
  if (run.isInterrupted) return 'interrupted';
  const unseen = whyUnseen(run);
  if (isTaken && !run.exit)
    return `port ${missing?.port} is served by a process without the preload: ${unseen ?? 'another copy of the service may be running, or something dropped NODE_OPTIONS'}`;
  const ports = portsOf(run);
  const listened = missing ? `listened on port ${missing.port}` : 'listened';
  if (run.exit)
    return `the command ${run.exit.how} before it ${listened}${run.exit.isClean && unseen ? `: ${unseen}` : ''}`;
  const hint =
    ports.length > 0 ? `it listens on ${ports.join(', ')}` : (unseen ?? 'if it needs longer, give --wait');
  return `no process of the command ${listened} within ${Math.round(waitedMs / 1000)} s: ${hint}`;
}

function portsOf({ log }: Run): number[] {
  return [...new Set(log.listeners.map(({ port }) => port))].sort((a, b) => a - b);
}

function onOnlyPort(run: Run, path: string): URL {
  const ports = portsOf(run);
  if (ports.length === 1) return new URL(`http://localhost:${ports[0]}${path}`);
  throw new RunFailed(
    `the command listens on ports ${ports.join(', ')}; give --send a whole URL in place of ${path}`,
  );
}

async function accepts(address: Address): Promise<boolean> {
  const socket = net.connect({ ...address, autoSelectFamily: true });
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
