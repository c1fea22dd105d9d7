import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { Client as LdapClient } from 'ldapts';
import pg from 'pg';
import { createClient } from 'redis';
import { createClient as createClient4 } from 'redis4';
import { describe, expect, test, vi } from 'vitest';
import { STORES } from '../../../server/src/catalog/stores';
import { POSTGRES_USER } from './support/real-servers';
import { proxies } from './support/servers';
import { ignore } from './support/watch';

const proxyTo = proxies();
const host = '127.0.0.1';
const PATIENCE = { timeout: 20_000 };

test('no fix writes a limit that breaks healthy use', () => {
  const written = STORES.flatMap(({ pileUp }) => pileUp?.fix.set ?? []).map(({ option }) => option);
  expect(written).toContain('commandTimeout');
  expect(
    written.filter((name) => /\b(query_timeout|statement_timeout|socketTimeout(MS)?|timeoutMS)$/.test(name)),
  ).toEqual([]);
});

describe.concurrent('what a fix must not do', { retry: 1 }, () => {
  test('commandTimeout on a blocking read loses the next item', async () => {
    const { port } = await proxyTo('redis');
    const [reader, writer] = [new Redis({ host, port, commandTimeout: 2_000 }), new Redis({ host, port })];
    await expect(reader.blpop('items', 0)).rejects.toThrow('timed out');
    await writer.rpush('items', 'a');
    expect(await writer.llen('items')).toBe(0);
  });

  test("commandTimeout on a worker's connection fails it while it is idle", async () => {
    const { port } = await proxyTo('redis');
    const errors: string[] = [];
    const worker = new Worker('idle', async () => {}, { connection: { host, port, commandTimeout: 2_000 } });
    worker.on('error', ({ message }) => errors.push(message));
    await worker.waitUntilReady();
    await vi.waitFor(() => expect(errors).toContain('Command timed out'), PATIENCE);
  });

  test('disableOfflineQueue rejects a command that does not wait for connect()', async () => {
    const { port } = await proxyTo('redis');
    const early = (disableOfflineQueue: boolean) => {
      const client = createClient4({ socket: { host, port }, disableOfflineQueue });
      void client.connect();
      return client.ping();
    };
    expect(await early(false)).toBe('PONG');
    await expect(early(true)).rejects.toThrow('offline');
  });

  test('socketTimeout closes an idle, healthy client for good', async () => {
    const { port } = await proxyTo('redis');
    const client = await createClient({ socket: { host, port, socketTimeout: 2_000 } })
      .on('error', ignore)
      .connect();
    await once(client, 'error');
    await sleep(1_000);
    await expect(client.ping()).rejects.toThrow('closed');
  });

  test("query_timeout lets the next borrower commit a failed transaction's rows", async () => {
    const { port } = await proxyTo('postgres');
    const pool = new pg.Pool({
      host,
      port,
      user: POSTGRES_USER,
      database: 'postgres',
      max: 1,
      query_timeout: 1_000,
    });
    const patiently = (text: string) => pool.query({ text, query_timeout: 30_000 } as pg.QueryConfig);
    await patiently('create temp table seats (id int)');
    const client = await pool.connect();
    await client.query('begin; insert into seats values (1)');
    await expect(client.query('select pg_sleep(5)')).rejects.toThrow('timeout');
    await client.query('rollback').catch(ignore);
    client.release();
    await patiently('commit');
    expect((await patiently('select id from seats')).rows).toEqual([{ id: 1 }]);
    await pool.end();
  });

  test('after its timeout, an LDAP client searches without its login', async () => {
    const proxy = await proxyTo('ldap');
    const client = new LdapClient({ url: `ldap://${host}:${proxy.port}`, timeout: 2_000 });
    await client.bind('cn=a', 'fake');
    await client.search('dc=a');
    proxy.turn('silent');
    await expect(client.search('dc=a')).rejects.toThrow('timed out');
    proxy.turn('healthy');
    await vi.waitFor(() => expect(client.search('dc=a')).rejects.toMatchObject({ code: 50 }), PATIENCE);
  });
});
