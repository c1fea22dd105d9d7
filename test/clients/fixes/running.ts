import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';

export const MODULES = path.resolve(__dirname, '../node_modules');

/** A number is a status. `stall` stops after the headers, `reset` drops the connection. */
export type Mood = number | 'hang' | 'stall' | 'reset';

/** A dependency whose behaviour a test changes as it goes. */
export async function dependency() {
  const waiting = new Set<http.ServerResponse>();
  const answer = (response: http.ServerResponse, status: number) => {
    const body =
      status < 400 ? { id: 'a', served: state.requests } : { error: { type: 'card_error', message: 'no' } };
    response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
    response.end(JSON.stringify(body));
  };
  const server = http.createServer((request, response) => {
    state.requests++;
    request.resume();
    const { mood } = state;
    if (typeof mood === 'number') return answer(response, mood);
    if (mood === 'reset') return void request.socket.destroy();
    waiting.add(response.on('close', () => waiting.delete(response)));
    if (mood === 'stall') response.writeHead(200, { 'content-type': 'application/json' }).write('{');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const state = {
    mood: 200 as Mood,
    requests: 0,
    port: (server.address() as AddressInfo).port,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Resolves once just this many requests are still open. */
    holding: (count: number) => vi.waitUntil(() => waiting.size === count, { timeout: 20_000, interval: 5 }),
    release: (status = 200) => waiting.forEach((response) => answer(response, status)),
  };
  return state;
}

/** Loads a fixed project's `a.ts` and, if it has one, its policy module. `edit` stands for the user's changes to that. */
export async function load(root: string, edit = (module: string) => module) {
  const file = `${root}/resilience.ts`;
  const hasModule = readdirSync(root).includes('resilience.ts');
  if (hasModule) writeFileSync(file, edit(readFileSync(file, 'utf8')));
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  const log = () =>
    warn.mock.calls.map(([line]) => String(line)).filter((line) => line.startsWith('Breaker'));
  return { ...(await import(`${root}/a.ts`)), ...(hasModule && (await import(file))), log };
}

/** What a call gave or threw. */
export const settle = (call: Promise<any>): Promise<any> => call.catch((error) => error);

export const times = (count: number, call: () => Promise<any>) =>
  Promise.all(Array.from({ length: count }, () => settle(call())));
