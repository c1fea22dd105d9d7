import { once } from 'node:events';
import net from 'node:net';

/** `silent` takes connections and bytes and passes nothing on. `refusing` resets every connection, old and new. */
export type ProxyState = 'healthy' | 'silent' | 'refusing';

export interface Proxy {
  port: number;
  /** How many connections it has been offered. */
  connections: number;
  turn(state: ProxyState): void;
}

/**
 * Stands between a client and a server on loopback. Without a server it can only be silent or refuse.
 * It keeps its port as long as the process lasts, so that a client that reconnects cannot reach another test.
 */
export async function startProxy(serverPort: number | undefined, initial: ProxyState): Promise<Proxy> {
  let state = initial;
  const sockets = new Set<net.Socket>();
  const keep = (socket: net.Socket) => {
    sockets.add(socket);
    return socket
      .setNoDelay()
      .unref()
      .on('error', () => {})
      .on('close', () => sockets.delete(socket));
  };
  const relay = (from: net.Socket, to: net.Socket) => {
    from.on('data', (chunk) => state === 'healthy' && to.write(chunk));
    from.on('close', () => state === 'healthy' && to.end());
  };
  const server = net.createServer((client) => {
    proxy.connections++;
    keep(client);
    if (state === 'refusing') return void client.resetAndDestroy();
    if (state === 'silent' || serverPort === undefined) return void client.resume();
    const upstream = keep(net.connect(serverPort, '127.0.0.1'));
    relay(client, upstream);
    relay(upstream, client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const proxy: Proxy = {
    port: (server.address() as net.AddressInfo).port,
    connections: 0,
    turn(next) {
      state = next;
      if (next === 'refusing') sockets.forEach((socket) => socket.destroy());
    },
  };
  return proxy;
}
