import { describe, expect, test } from 'vitest';
import { project } from '../support/project';

const HEAD = `import Anthropic from '@anthropic-ai/sdk';
import axios from 'axios';
import OpenAI from 'openai';
import Stripe from 'stripe';
const openai = new OpenAI({ timeout: 20_000 });
const URL = 'https://a.example.com/a';
const MODEL = 'https://a.example.com/v1/chat/completions';
`;

function check(rule: string, reported: Record<string, string>, quiet: Record<string, string>) {
  const count = (code: string) =>
    project({ 'a.ts': HEAD + code })
      .findings('a.ts')
      .filter((finding) => finding.rule === rule).length;
  describe(rule, () => {
    test.each(Object.entries(reported))('reports %s', (_, code) => expect(count(code)).toBe(1));
    test.each(Object.entries(quiet))('leaves alone %s', (_, code) => expect(count(code)).toBe(0));
  });
}

const run = (body: string) => `export async function run(input) {\n${body}\n}`;
const timed = (body: string) =>
  run(`const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), 5_000);
  const { signal } = stop;
  try { ${body} } finally { clearTimeout(timer); }`);
const streamed = (client: string, options = '{}') =>
  `for await (const part of await ${client}.create({ stream: true }, ${options})) input.write(part);`;
const READ = 'for await (const chunk of res.body) input.write(chunk);';

check(
  'untimed-body',
  {
    'a body that is returned past a finally': timed(
      'const res = await fetch(URL, { signal }); return res.json();',
    ),
    'the same in one expression': timed('return (await fetch(URL, { signal })).text();'),
    "an SDK's stream": run(streamed('openai.chat.completions')),
    'a stream with a signal that no clock ends': run(
      `const stop = new AbortController(); ${streamed('openai.responses', '{ signal: stop.signal }')}`,
    ),
    'a stream that the SDK gathers': run(
      "const s = new Anthropic({ timeout: 9_000 }).messages.stream(input); s.on('text', input.write); await s.finalMessage();",
    ),
    'the same after a listener': run(
      "await openai.chat.completions.stream(input).on('content', input.write).finalChatCompletion();",
    ),
    'a stream that is passed on': run(
      'const s = await openai.chat.completions.create({ stream: true }); return new Response(s.toReadableStream());',
    ),
    'a stream helper': run(
      'for await (const event of new Anthropic({ timeout: 9_000 }).messages.stream(input)) input.write(event);',
    ),
    "a model's chunks after the timer": timed(
      `const res = await fetch(MODEL, { signal }); clearTimeout(timer); ${READ}`,
    ),
  },
  {
    'an awaited body': timed('const res = await fetch(URL, { signal }); return await res.json();'),
    "a stream with its caller's signal": run(streamed('openai.responses', '{ signal: input.signal }')),
    "an SDK's own idle timer": run(
      streamed('new Anthropic({ timeout: 9_000, streamIdleTimeout: 30_000 }).messages'),
    ),
    'a stream that is handed on': run('return input.watch(await openai.responses.create({ stream: true }));'),
  },
);

const SHORT = 'signal: AbortSignal.timeout(10_000)';
check(
  'deadline-cuts-stream',
  {
    events: run(
      `const res = await fetch(URL, { headers: { accept: 'text/event-stream' }, ${SHORT} }); ${READ}`,
    ),
    "an SDK's stream": run(streamed('openai.responses', `{ ${SHORT} }`)),
    "a signal beside an SDK's shorter timeout": run(
      streamed('openai.responses', '{ signal: AbortSignal.timeout(30_000) }'),
    ),
    'a timer that runs until the end': timed(`const res = await fetch(MODEL, { signal }); ${READ}`),
    'a piped stream': run(
      `(await axios.post(MODEL, {}, { responseType: 'stream', ${SHORT} })).data.pipe(input);`,
    ),
  },
  {
    'a long deadline': run(streamed('openai.responses', '{ signal: AbortSignal.timeout(600_000) }')),
    'an image proxy': run(`return new Response((await fetch(input.url, { ${SHORT} })).body);`),
    'a read with a cap on its size': run(`const res = await fetch(URL, { ${SHORT} }); ${READ}`),
    'a whole answer': run(`return (await fetch(MODEL, { ${SHORT} })).json();`),
    'a timer that is restarted': timed(
      'const res = await fetch(MODEL, { signal }); for await (const chunk of res.body) timer.refresh();',
    ),
    'a timer that the first chunk clears': timed(
      'const res = await fetch(MODEL, { signal }); for await (const chunk of res.body) clearTimeout(timer);',
    ),
  },
);

const load = (rest = '', client = 'fetch') =>
  `const load = (signal) => ${client}(URL, { signal: signal ?? AbortSignal.timeout(5_000), ${rest} });\n`;
const CANCELS = run(
  "const stop = new AbortController(); input.on('close', () => stop.abort()); return load(stop.signal);",
);
check(
  'ineffective-timeout',
  {
    'a signal that replaces the timeout': load() + CANCELS,
    "an incoming request's signal in its place": `${load()}export function GET(request: Request) { return load(request.signal); }`,
    'it once, where the caller brings the address':
      load().replace('(signal)', '(signal, URL)') + CANCELS.replace('stop.signal', 'stop.signal, MODEL'),
    'a timer that only rejects': run(`return new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('late')), 5_000);
      fetch(URL).then(resolve, reject);
    });`),
    'the same in a helper': `const within = (work, ms) => new Promise((resolve, reject) => {
      const timer = setTimeout(reject, ms);
      work.then(resolve, reject).finally(() => clearTimeout(timer));
    });\n${run('return within(fetch(URL), 5_000);')}`,
    'a chain that is returned past a finally': timed(
      'return fetch(URL, { signal }).then((res) => res.json());',
    ),
  },
  {
    "a caller's own deadline": load() + run('return load(AbortSignal.timeout(9_000));'),
    'a signal that cannot be read': load() + run('return load(input.signal);'),
    'a timeout option beside the signal': load('timeout: 9_000', 'axios.get') + CANCELS,
    'a timer that aborts too': run(`return new Promise((resolve, reject) => {
      const stop = new AbortController();
      setTimeout(() => { stop.abort(); reject(new Error('late')); }, 5_000);
      fetch(URL, { signal: stop.signal }).then(resolve, reject);
    });`),
    'a pause before the call': run(
      'return new Promise((resolve) => setTimeout(() => fetch(URL).then(resolve), 100));',
    ),
  },
);

const attempts = (name: string, handler: string) =>
  run(`const ${name} = AbortSignal.timeout(5_000);
  for (let attempt = 0; attempt < 3; attempt++) {
    try { return await fetch(URL, { signal: ${name} }); } catch (error) { ${handler} }
  }`);
check(
  'reused-timeout-signal',
  { 'one signal for every attempt': attempts('signal', '') },
  {
    'a loop that ends with it': attempts('signal', 'if (signal.aborted) throw error;'),
    'a loop that ends on a timeout': attempts('signal', "if (error.name === 'TimeoutError') throw error;"),
    'a deadline for all of them': attempts('overall', ''),
  },
);

const paying = (handler: string) =>
  run(`try { await new Stripe('key').charges.create(input); } catch { ${handler} }`);
check(
  'unsafe-fallback',
  { 'a success that is sent': paying('return input.status(200).json({ success: true });') },
  {
    'an error status': paying('input.status(502).json({ ok: true });'),
    'a status as an argument': paying('return input.json({ ok: true }, 202);'),
    'a failure': paying('input.json({ paid: false });'),
  },
);

const each = (list: string, work = 'fetch(item)') => `await Promise.all(${list}.map((item) => ${work}));`;
check(
  'unbounded-fan-out',
  {
    'a list that is only used in some branch': run(`if (input.isOn) ${each('input.ids')}`),
    'a call that both branches make': `function get(id) { if (id.isOld) return fetch(URL); else return fetch(id); }\n${run(each('input.ids', 'get(item)'))}`,
  },
  {
    'a call for some kinds of item': `function part(item) { if (item.type === 'image') return fetch(item.url); }\n${run(each('input.parts', 'part(item)'))}`,
    'a test in the callback': run(each('input.parts', 'item.isRemote && fetch(item)')),
    'one page': run(`const page = await input.list({ limit: 20 }); ${each('(page.data.items ?? [])')}`),
    'what an operator sets up': run(each('Object.values(input.providers)')),
    'start-up': each('(await readIds())'),
  },
);
