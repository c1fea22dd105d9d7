import fc from 'fast-check';
import { expect, test } from 'vitest';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const FILES: Record<string, string> = {
  'client.ts': `import axios from 'axios';
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
export const http = axios.create({ baseURL: 'https://a.example.com' });
export const breaker = circuitBreaker(handleAll, { halfOpenAfter: 10_000, breaker: new ConsecutiveBreaker(5) });
export function send(url: string, init?: RequestInit) {
  return fetch(url, { ...init });
}
`,
  'stock.ts': `import { breaker, http, send } from './client';
export class Stock {
  load = (id: string) => http.get(\`/items/\${id}\`);
  async all(ids: string[]) {
    // seawall-ignore missing-bulkhead
    await breaker.execute(() => send('https://b.example.com', { signal: AbortSignal.timeout(500) }));
    return Promise.all(ids.map((id) => this.load(id)));
  }
}
`,
  'server.ts': `import express from 'express';
import { send } from './client';
import { Stock } from './stock';
express().get('/stock', async (request) => {
  while (true) try { return await send('https://c.example.com'); } catch { await new Stock().all(request.body); }
});
`,
};

async function opened() {
  const client = await languageClient(project(FILES).root);
  for (const [name, text] of Object.entries(FILES)) await client.type(name, text);
  return client;
}

test('findings follow an unsaved edit in another file, and its closing', async () => {
  const client = await opened();
  expect(client.rules('stock.ts')).toContain('missing-timeout');
  await client.type('client.ts', FILES['client.ts']!.replace('baseURL', 'timeout: 500, baseURL'));
  expect(client.rules('stock.ts')).not.toContain('missing-timeout');
  await client.close('client.ts');
  expect(client.rules('stock.ts')).toContain('missing-timeout');
  expect(client.rules('client.ts')).toEqual([]);
});

test("a hover tells a call's story, and keeps the user's names as text", async () => {
  const client = await opened();
  const hover = async (name: string, line: number, character: number) =>
    (
      await client.request('textDocument/hover', {
        textDocument: { uri: client.uri(name) },
        position: { line, character },
      })
    )?.contents.value;
  await client.type('client.ts', FILES['client.ts']!.replace('baseURL', 'timeout: 500, baseURL'));
  expect(await hover('stock.ts', 2, 27)).toMatch(/a\.example\.com[^]*500 ms.*client\.ts:3[^]*GET \/stock/);
  expect(await hover('stock.ts', 1, 3)).toBeUndefined();
  await client.type('new.ts', '// seawall: dependency=![x](y)\nfetch(url);');
  expect(await hover('new.ts', 1, 1)).toContain('\\!\\[x\\]\\(y\\)');
});

const SNIPPETS = [
  '',
  '',
  '(',
  ')',
  '{',
  '}',
  '`',
  "'",
  '/*',
  '...',
  '=>',
  '.',
  ',',
  '\n',
  'timeout: 9, ',
  'export ',
  'await ',
];

const anEdit = fc.record({
  name: fc.constantFrom(...Object.keys(FILES)),
  at: fc.nat(),
  removes: fc.nat(25),
  adds: fc.constantFrom(...SNIPPETS),
  startsOver: fc.nat(3).map((draw) => draw === 0),
});

test('after random edits, half-typed code included, findings equal those of a fresh run', async () => {
  const client = await opened();
  const texts = { ...FILES };
  const outcomes = new Set<string>();
  for (const { name, at, removes, adds, startsOver } of fc.sample(anEdit, {
    seed: 6,
    numRuns: 250,
    unbiased: true,
  })) {
    const before = (startsOver ? FILES : texts)[name]!;
    const start = at % (before.length + 1);
    texts[name] = before.slice(0, start) + adds + before.slice(start + removes);
    await client.type(name, texts[name]);

    const fresh = project(texts);
    const names = Object.keys(texts);
    const served = names.map((each) =>
      client
        .diagnostics(each)
        .map(({ range: { start }, code, message }) => [start.line + 1, start.character + 1, code, message]),
    );
    // The other order, since an answer must not depend on what was reviewed before it.
    const wanted = names
      .toReversed()
      .map((each) =>
        fresh.findings(each).map(({ line, column, rule, message }) => [line, column, rule, message]),
      )
      .toReversed();
    expect(served, JSON.stringify(texts)).toEqual(wanted);
    outcomes.add(JSON.stringify(wanted));
  }
  expect(outcomes.size).toBeGreaterThan(50);
  expect(client.log).toEqual([]);
});
