import https from 'node:https';
import net from 'node:net';

/** For a client with a fixed https address: an agent that speaks plain HTTP to the loopback port instead. */
export function agentTo(port: number): https.Agent {
  return Object.assign(new https.Agent(), {
    createConnection: ({ timeout }: { timeout?: number }) =>
      net.connect({ host: '127.0.0.1', port, timeout }),
  });
}

/** The same for a client that takes a fetch. */
export function fetchTo(url: string): typeof fetch {
  return (target, init) => fetch(url + new URL(String(target)).pathname, init);
}
