import { describe, expect, test } from 'vitest';
import { cascadeOfCall } from '../../server/src/cascade/cascade-of-call';
import { callsAt } from '../../simulation/study/cascade';
import { applySwitches, editingOf } from '../../server/src/cascade/switches';
import { simulate } from '../../simulation/simulate';
import { summarizeRoute } from '../../simulation/results';
import type { Scenario } from '../../simulation/scenario';
import { protectedScenario } from '../../simulation/study/protect';
import { project } from '../support/project';
import { study } from './study';

const GET = `fetch('https://stock.example.com/items')`;
const LOAD = `async function load() { const answer = await ${GET}; return answer.json(); }`;
const LOAD_OR_NULL = `async function load() { try { return await ${GET}; } catch { return null; } }`;

function route(body: string, above = '') {
  return {
    'app.ts': `import express from 'express';
${above}
express().get('/items', async (req, res, next) => {
  ${body}
});
`,
  };
}

const catching = (handler: string, above = '') =>
  route(`try { res.json(await ${GET}); } catch (error) { ${handler} }`, above);

describe('a route that surely answers although the call fails', () => {
  test.each(
    Object.entries({
      'logs and carries on': route(
        `try { await ${GET}; } catch (error) { console.error(error); } res.end();`,
      ),
      'answers with a default': catching('res.json([]);'),
      'answers below 500': catching('res.status(404).json({ status: req.query.s, why: error.message });'),
      'answers through a helper': catching('sendEmpty(res);', 'function sendEmpty(res) { res.json([]); }'),
      'keeps a first value': route(
        `let items = []; try { items = await load(); } catch {} res.json(items.slice(1));`,
        LOAD,
      ),
      'has .catch with a value': route(
        `const items = await load().catch(() => []); res.json(items.length);`,
        LOAD,
      ),
      'answers from .catch': route(
        `load().then((items) => res.json(items)).catch(() => res.json([]));`,
        LOAD,
      ),
      'has allSettled over a list': route(`await Promise.allSettled([load(), 1]); res.end();`, LOAD),
      'has allSettled over a map': route(
        `await Promise.allSettled(req.body.map(() => load())); res.end();`,
        LOAD,
      ),
      'catches around Promise.all': route(
        `try { await Promise.all(req.body.map(load)); } catch {} res.end();`,
        LOAD,
      ),
      'catches what a helper rethrows': route(
        `try { await load(); } catch {} res.end();`,
        `async function load() { try { await ${GET}; } catch (error) { throw new Error('stock', { cause: error }); } }`,
      ),
      'catches its own throw on a status': route(
        `try { const got = await ${GET}; if (!got.ok) throw new Error('bad'); } catch {} res.end();`,
      ),
      'never reaches its outer catch': route(
        `try { const got = await load(); res.json(got ? got.url : null); } catch (error) { next(error); }`,
        LOAD_OR_NULL,
      ),
      'catches around a breaker': route(
        `try { await breaker.execute(() => ${GET}); } catch {} res.end();`,
        `import { circuitBreaker, handleAll } from 'cockatiel';\nconst breaker = circuitBreaker(handleAll, {});`,
      ),
    }),
  )('%s', (_, files) => {
    expect(study(files).call).toMatchObject({ isCaught: true });
  });
});

describe('a route that fails, or may', () => {
  test.each(
    Object.entries({
      rethrows: catching('throw error;'),
      'rethrows some': catching(`if (error.code !== 'GONE') throw error; res.json([]);`),
      'calls next(error)': catching('next(error);'),
      'answers 502': catching('res.status(502).end();'),
      'answers a named 5xx': catching('res.sendStatus(HttpStatus.BAD_GATEWAY);'),
      "answers the error's status": catching('res.status(error.status ?? 400).end();'),
      'sets statusCode': catching('res.statusCode = 503; res.end();'),
      'returns a 5xx Response': catching(`return new Response('', { status: 500 });`),
      'gives the status after the body': catching('return res.json({}, 503);'),
      'sends the error itself': catching('res.send(error);'),
      'fails in a helper': catching('giveUp(res);', 'function giveUp(out) { out.status(500).end(); }'),
      'throws in a helper': catching('stop(); res.end();', `function stop() { throw new Error(''); }`),
      'hands the response to unseen code': catching('finish(res);', `import { finish } from 'kit';`),
      'never answers': catching('console.error(error);'),
      'returns before it answers': route(`try { await ${GET}; } catch { return; } res.end();`),
      'never answers from .catch': route(
        `load().then((items) => res.json(items)).catch(console.error);`,
        LOAD,
      ),
      'has .catch(next)': route(`await load().catch(next); res.end();`, LOAD),
      'rejects from .catch': route(`await load().catch((error) => Promise.reject(error)); res.end();`, LOAD),
      'has only a finally': route(`try { await ${GET}; } finally { console.log('done'); } res.end();`),
      'does not await inside the try': route(
        `res.json(await load());`,
        `async function load() { try { return ${GET}; } catch { return []; } }`,
      ),
      'awaits after the try': route(`let got; try { got = ${GET}; } catch {} res.json(await got);`),
      'fails on the missing value': route(
        `const got = await load(); if (!got) return res.sendStatus(503); res.end();`,
        LOAD_OR_NULL,
      ),
      'has a helper throw on the missing value': route(
        `const got = await load(); need(got); res.end();`,
        `${LOAD_OR_NULL}\nfunction need(value) { if (!value) throw new Error(''); }`,
      ),
      'reads from the missing value': route(`const got = await load(); res.json(got.url);`, LOAD_OR_NULL),
      'reads from a variable that was never set': route(
        `let got; try { got = await ${GET}; } catch {} res.json(got.url);`,
      ),
      'throws what allSettled rejected': route(
        `const [first] = await Promise.allSettled([load()]); if (first.status === 'rejected') throw first.reason; res.end();`,
        LOAD,
      ),
      'throws after its last attempt': route(
        `for (let attempt = 0; attempt < 3; attempt++) { try { return res.json(await ${GET}); } catch {} } throw new Error('');`,
      ),
      'retries for ever': route(`while (true) { try { await ${GET}; break; } catch {} } res.end();`),
      'makes the call again, uncaught': route(`try { await load(); } catch {} res.json(await load());`, LOAD),
      'makes another call to the dependency': route(
        `try { await ${GET}; } catch { await ${GET}; } res.end();`,
      ),
      'catches inside a timeout': route(
        `await deadline.execute(() => ${GET}.catch(() => [])); res.end();`,
        `import { timeout } from 'cockatiel';\nconst deadline = timeout(500, 'aggressive');`,
      ),
    }),
  )('%s', (_, files) => {
    expect(study(files).call.isCaught).toBeUndefined();
  });
});

test('each route is judged by its own code', () => {
  const files = route(
    'res.json(await load());',
    `${LOAD}\nexpress().get('/home', async (req, res) => res.json(await load().catch(() => [])));`,
  );
  expect(study(files, { entry: 'GET /home' }).call.isCaught).toBe(true);
  expect(study(files, { entry: 'GET /items' }).call.isCaught).toBeUndefined();
});

describe('with a catch that carries on', () => {
  const files = catching('res.json([]);');
  const during = (scenario: Scenario, fault: object) => {
    const results = simulate({
      ...scenario,
      faults: [{ on: 'stock.example.com', fromMs: 0, share: 1, ...fault }],
    });
    return summarizeRoute(results, 'shop.GET /items', { from: 0, to: results.seconds });
  };

  test('a refusal is answered as degraded, and a hang only once there is a timeout', () => {
    const { cascade, sentence } = study(files);
    expect(during(cascade.scenario, { down: true })).toMatchObject({ inTime: 0, degraded: 1 });
    expect(during(cascade.scenario, { hang: true })).toMatchObject({ inTime: 0, degraded: 0 });
    expect(during(protectedScenario(cascade, { timeoutMs: 500 }), { hang: true }).degraded).toBe(1);
    expect(sentence).toMatch(/can slow down\.$/);
    expect(cascade.notes).toContainEqual(expect.stringContaining('catches a failure of this call'));
  });

  test('the fallback switch is off, and a timeout is applied without touching the catch', () => {
    const { reviewer, calls } = project({ 'package.json': '{}', ...files });
    const call = calls('app.ts')[0]!;
    const studied = { reviewer, call, path: call.paths[0]! };
    expect(study(files).cascade.suggested.fallback).toBeUndefined();
    expect(editingOf(studied, {}, 'draft').written.fallback).toBeUndefined();
    const outcome = applySwitches(studied, { timeoutMs: 500 });
    const edits = 'files' in outcome ? outcome.files.flatMap((file) => file.edits) : [];
    expect(edits.map(({ text }) => text).join('')).toMatch(/^, \{ signal: AbortSignal.timeout\(500\) \}$/);
  });
});

test.each([
  ['await new Promise((done) => setTimeout(done, 100));', { backoffMs: 100, factor: 1 }],
  ['await sleep(PAUSE_MS);', { backoffMs: 250, factor: 1 }],
  ['await sleep(100 * round);', { backoffMs: 500, factor: 2 }],
  ['const ms = 100 * round; await sleep(ms);', { backoffMs: 500, factor: 2 }],
])('a retry loop that has %s', (pause, expected) => {
  const loop = `for (let round = 0; round < 3; round++) { try { return res.json(await ${GET}); } catch { ${pause} } } res.json([]);`;
  const { reviewer, calls } = project(route(loop, 'const PAUSE_MS = 250;'));
  const { cascade } = cascadeOfCall(reviewer, calls('app.ts')[0]!, { nameFile: String });
  expect(callsAt(cascade.scenario, cascade.calls)[0]).toMatchObject({ isCaught: true, outerRetry: expected });
});
