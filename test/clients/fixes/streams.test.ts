import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi, type TestContext } from 'vitest';
import { fixable, fixed } from '../../fixes/support/fixing';
import { MODULES, settle } from './running';

const IDLE_MS = 1_500;
const TIMEOUT_MS = 2_000;
const PARTS = 10;

const chunk = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { role: 'assistant', content: 'a' } }] })}\n\n`;
const event = `event: message_start\ndata: ${JSON.stringify({ type: 'message_start', message: { content: [] } })}\n\n`;

/** Under /healthy it sends for longer than any timeout here. Under /stalls it stops after one part. */
async function model({ onTestFinished }: TestContext) {
  const stalled = new Set<http.ServerResponse>();
  const server = http.createServer(async (request, response) => {
    const part = request.url!.endsWith('/messages') ? event : chunk;
    request.resume();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(part);
    if (request.url!.startsWith('/stalls'))
      return void stalled.add(response.on('close', () => stalled.delete(response)));
    for (let sent = 1; sent < PARTS; sent++) response.write(await pause(250, part));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { stalled, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const source = (sdk: string, call: string) => `import Sdk from '${sdk}';

export async function run(baseURL: string, onPart: () => unknown = () => {}) {
  const sdk = new Sdk({ apiKey: 'not-a-real-key', baseURL, timeout: ${TIMEOUT_MS}, maxRetries: 0 });
  const parts = [];
  for await (const part of ${call}) {
    parts.push(part);
    await onPart();
  }
  return parts.length;
}
`;
const REQUEST = "model: 'm', max_tokens: 9, messages: []";
const OPENAI = source('openai', `await sdk.chat.completions.create({ ${REQUEST}, stream: true })`);
const ANTHROPIC = source('@anthropic-ai/sdk', `await sdk.messages.create({ ${REQUEST}, stream: true })`);

test.for([
  { code: OPENAI, packages: ['openai', 'openai4', 'openai7'] },
  { code: ANTHROPIC, packages: ['@anthropic-ai/sdk', 'anthropic0.60'] },
])(
  'an idle timer ends a stalled stream of $packages, and no healthy one',
  async ({ code, packages }, context) => {
    const { root } = fixed(code, ['untimed-body'], MODULES);
    const after = readFileSync(`${root}/a.ts`, 'utf8').replace(/\b180_?000\b/, String(IDLE_MS));
    const loadAs = async (name: string, text: string, sdk: string) => {
      const file = `${root}/${name}-${packages.indexOf(sdk)}.ts`;
      writeFileSync(file, text.replace(packages[0]!, sdk));
      return (await import(file)).run;
    };
    const versions = [];
    for (const sdk of packages)
      versions.push({ before: await loadAs('before', code, sdk), after: await loadAs('after', after, sdk) });

    await Promise.all(
      versions.map(async ({ before, after }) => {
        const { url, stalled } = await model(context);
        let isFirst = true;
        const slowly = () => isFirst && ((isFirst = false), pause(IDLE_MS + 200));
        const [waited, ended, ...healthy] = await Promise.all([
          Promise.race([settle(before(`${url}/stalls`)), pause(TIMEOUT_MS + 1_000, 'still waiting')]),
          settle(after(`${url}/stalls`)),
          before(`${url}/healthy`),
          after(`${url}/healthy`),
          after(`${url}/healthy`, slowly),
        ]);
        expect(waited).toBe('still waiting');
        expect(ended).toEqual(new Error(`The stream was silent for ${IDLE_MS} ms`));
        expect(healthy).toEqual([PARTS, PARTS, PARTS]);
        await vi.waitUntil(() => stalled.size === 1, { timeout: 5_000 });
      }),
    );
  },
);

test('the idle timer compiles around a helper, a declared iterable and an untyped stream', () => {
  const made = fixed(
    `import Anthropic from '@anthropic-ai/sdk';
const sdk = new Anthropic({ timeout: 9_000 });
const open = (): Promise<AsyncIterable<{ type: string }>> => sdk.messages.create({ ${REQUEST}, stream: true });
export async function* types() {
  for await (const event of sdk.messages.stream({ ${REQUEST} })) yield event.type;
  for await (const event of await open()) yield event.type;
  for await (const event of (await sdk.messages.create({ ${REQUEST}, stream: true })) as any) yield event.type;
}
`,
    ['untimed-body'],
    MODULES,
  );
  expect(readFileSync(`${made.root}/a.ts`, 'utf8').match(/withIdleTimeout/g)).toHaveLength(4);
});

test('a short deadline cuts a healthy stream short, with no error', async (context) => {
  const code = OPENAI.replace('stream: true }', 'stream: true }, { signal: AbortSignal.timeout(1_500) }');
  const made = fixable({ 'a.ts': code }, MODULES);
  expect(made.rules()).toContain('deadline-cuts-stream');
  const { run } = await import(`${made.root}/a.ts`);
  expect(await run(`${(await model(context)).url}/healthy`)).toBeLessThan(PARTS);
});
