import { afterAll } from 'vitest';
import { startProxy, type Proxy, type ProxyState } from './proxy';
import { startPostgres, startRedis, type RealServer } from './real-servers';
import { startAmqp, startEcho, startLdap, startMongo, startNats } from './stand-ins';

const STARTERS = {
  redis: startRedis,
  postgres: startPostgres,
  mongo: startMongo,
  ldap: startLdap,
  amqp: startAmqp,
  nats: startNats,
  echo: startEcho,
};

export type ServerName = keyof typeof STARTERS;

/** Gives proxies to servers that start on first use and stop after the file's tests. */
export function proxies() {
  const servers = new Map<ServerName, Promise<RealServer>>();
  const made: Proxy[] = [];
  afterAll(async () => {
    // Clients that are left hanging cannot be closed, and must not hear of their server's end.
    made.forEach((proxy) => proxy.turn('silent'));
    await Promise.all([...servers.values()].map(async (server) => (await server).stop()));
  });
  return async (name: ServerName | undefined, state: ProxyState = 'healthy') => {
    if (name && !servers.has(name)) servers.set(name, STARTERS[name]());
    const proxy = await startProxy(name && (await servers.get(name))!.port, state);
    made.push(proxy);
    return proxy;
  };
}
