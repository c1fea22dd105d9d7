import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fixable, fixed, TIMEOUTS } from './support/fixing';

const CALL = "fetch('https://pay.example.com', { signal })";

/** Runs checks against the helper that a fix wrote, in a process that can collect garbage. */
function run(checks: string) {
  const made = fixed(
    { 'a.js': `const { signal } = new AbortController();\nexport const pay = () => ${CALL};\n` },
    TIMEOUTS,
  );
  made.write(
    'check.js',
    `import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
delete AbortSignal.any;
${made.text('a.js')}
const caller = new AbortController();
${checks}`,
  );
  const { status, stderr } = spawnSync(process.execPath, ['--expose-gc', 'check.js'], {
    cwd: made.root,
    encoding: 'utf8',
  });
  return { status, stderr };
}

test.each([
  [
    'times out after garbage is collected',
    `const joined = withTimeout(caller.signal, 100);
await sleep(0);
gc();
await sleep(200);
assert.equal(joined.reason.name, 'TimeoutError');`,
  ],
  [
    "keeps the caller's reason, before and after the call starts",
    `const early = [1, 2].map(() => withTimeout(caller.signal, 20));
caller.abort('gone');
const all = [...early, withTimeout(caller.signal, 20)];
await sleep(50);
assert.deepEqual(all.map(({ reason }) => reason), ['gone', 'gone', 'gone']);`,
  ],
  [
    'leaves one listener on a long-lived signal, and holds no call past its time',
    `const calls = Array.from({ length: 500 }, () => new WeakRef(withTimeout(caller.signal, 20)));
assert.equal(getEventListeners(caller.signal, 'abort').length, 1);
await sleep(200);
gc();
assert.ok(calls.filter((call) => call.deref()).length <= 2);`,
  ],
])('the helper %s', (_, checks) => expect(run(checks)).toEqual({ status: 0, stderr: '' }));

test('the helper comes before code at the top level that calls it', () => {
  const text = fixed(
    `import 'node:os';\nconst { signal } = new AbortController();\nawait ${CALL};\n`,
    TIMEOUTS,
  ).text();
  expect(text).toMatch(/^import 'node:os';\n\nconst callsBySignal = [^]*\n}\n\nconst { signal }/);
});

test("a caller's shorter deadline is still seen through the helper", () => {
  const made = fixed(
    {
      'get.ts': 'export const get = (url: string, signal?: AbortSignal) => fetch(url, { signal });\n',
      'a.ts': `import { get } from './get';
export const a = () => get('https://pay.example.com', AbortSignal.timeout(200));
export const b = () => get('https://mail.example.com');\n`,
    },
    TIMEOUTS,
  );
  expect(made.calls('a.ts').map(({ timeout }) => timeout)).toMatchObject([{ ms: 200 }, { ms: 10_000 }]);
});

test('the helper of version 0.1 is understood, and used again', () => {
  const made = fixable({
    'a.ts': `const { signal } = new AbortController();
export const a = () => ${CALL.replace('signal', 'signal: withTimeout(signal, 700)')};
export const b = () => ${CALL};

function withTimeout(signal: AbortSignal | null | undefined, ms: number): AbortSignal {
  const timeout = AbortSignal.timeout(ms);
  // Node 20 garbage-collects a timeout signal that has no listener.
  timeout.addEventListener('abort', () => undefined);
  return signal ? AbortSignal.any([signal, timeout]) : timeout;
}
`,
  });
  made.fix(TIMEOUTS);
  expect(made.text().match(/function withTimeout/g)).toHaveLength(1);
  expect(made.calls('a.ts').map(({ timeout }) => timeout)).toMatchObject([{ ms: 700 }, { ms: 10_000 }]);
});
