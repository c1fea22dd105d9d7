import js from '@eslint/js';
import { Linter } from 'eslint';
import fc from 'fast-check';
import * as prettier from 'prettier';
import ts from 'typescript';
import tseslint from 'typescript-eslint';
import { describe, expect, test } from 'vitest';
import { modelOf } from '../../server/src/cascade/call-model';
import { ADDITIONS, additionsIn } from '../../server/src/fixes/module/additions';
import { addPolicy, requireAddition } from '../../server/src/fixes/module/policy-module';
import { render } from '../../server/src/fixes/module/render';
import { compileErrors } from './support/compile';
import { fixable } from './support/fixing';
import { withModule } from './support/module';

const ENGINES = ['cockatiel', 'opossum'] as const;
const OPTIONS = ["name: 'stock'", 'timeoutMs: 400', 'breaker: { openMs: 5000 }', 'bulkhead: { limit: 100 }'];
const MIXES = [
  [],
  ...ADDITIONS.map((each) => [each]),
  ADDITIONS,
  ...fc.sample(fc.subarray(ADDITIONS), { seed: 1, numRuns: 12 }),
];
const PLAIN = render({ engine: 'cockatiel', dialect: 'typescript', additions: [] });

describe.for(ENGINES)('on %s', (engine) => {
  const manifest = JSON.stringify({ dependencies: { [engine]: '*' } }).replace('*', '^9.0.0');

  test("each mix of additions is recognised, and clean under Prettier's defaults and the recommended rules", async () => {
    const rules = [js.configs.recommended, ...tseslint.configs.recommended] as Linter.Config[];
    for (const additions of MIXES) {
      for (const dialect of ['typescript', 'module', 'commonjs'] as const) {
        const code = render({ engine, dialect, additions });
        expect(additionsIn(code)).toEqual(additions);
        const parser = dialect === 'typescript' ? 'typescript' : 'espree';
        expect(await prettier.format(code, { parser })).toBe(code);
        if (dialect === 'typescript') expect(new Linter().verify(code, rules, 'a.ts')).toEqual([]);
      }
    }
  });

  test('each mix of additions compiles', () => {
    const files = MIXES.map((additions, index) => [
      `m${index}.ts`,
      render({ engine, dialect: 'typescript', additions }),
    ]);
    expect(fixable(Object.fromEntries(files)).errors()).toEqual([]);
  });

  test('with one policy, it is short', () => {
    const made = withModule({ 'package.json': manifest });
    made.applyChanges(made.attempt((draft, module) => addPolicy(draft, module, 'stockPolicy', OPTIONS)));
    const lines = made.text('resilience.ts').trimEnd().split('\n');
    expect(lines.length).toBeLessThanOrEqual(engine === 'cockatiel' ? 82 : 92);
  });

  test.for(['a.ts', 'a.mjs', 'a.cjs'])('additions for %s give one module in any order', (caller) => {
    const name = caller.replace('a', 'resilience');
    const atOnce = withModule({ 'package.json': manifest }, undefined, caller);
    atOnce.add(...ADDITIONS);
    const inTurn = withModule({ 'package.json': manifest }, undefined, caller);
    inTurn.add();
    const [order] = fc.sample(fc.shuffledSubarray(ADDITIONS, { minLength: ADDITIONS.length }), {
      seed: caller.charCodeAt(2),
      numRuns: 1,
    });
    for (let index = 0; index < order!.length; index += 3) inTurn.add(...order!.slice(index, index + 3));
    expect(inTurn.text(name)).toBe(atOnce.text(name));
  });
});

test('opossum is imported so that it loads without esModuleInterop', () => {
  const made = withModule({
    'package.json': '{ "dependencies": { "opossum": "^9.0.0" } }',
    'tsconfig.json': '{ "compilerOptions": { "module": "commonjs" } }',
  });
  made.add();
  made.add('keys');
  expect(made.text('resilience.ts')).toMatch(/^import CircuitBreaker = require\("opossum"\);/);
  const options = { module: ts.ModuleKind.CommonJS, esModuleInterop: false };
  expect(compileErrors(made.root, [`${made.root}/resilience.ts`], options)).toEqual([]);
});

test("it takes the caller's style only where a formatter or linter is set up", () => {
  const caller = "export function a() {\n\treturn 'a'\n}\n";
  const plain = withModule({ 'a.ts': caller });
  plain.add();
  expect(plain.text('resilience.ts')).toBe(PLAIN);
  const styled = withModule({ 'a.ts': caller, '.eslintrc.json': '{}' });
  styled.add();
  expect(styled.text('resilience.ts')).toMatch(
    /^import \* as cockatiel from 'cockatiel'\n.*\n\tconst slots/s,
  );
});

describe('an addition to a module that the user has', () => {
  test('goes in after it was renamed and reformatted, and keeps their changes elsewhere', async () => {
    const style = {
      semi: false,
      singleQuote: true,
      useTabs: true,
      printWidth: 50,
      arrowParens: 'avoid',
    } as const;
    const theirs = PLAIN.replace('createPolicy', 'guard').replace('console.warn', 'console.error');
    const text = await prettier.format(theirs, { parser: 'typescript', endOfLine: 'crlf', ...style });
    const made = withModule({ 'guards.ts': text });
    made.add('keys', 'fallback');
    const after = made.text('guards.ts');
    expect(additionsIn(after)).toEqual(['keys', 'fallback']);
    expect(after).toContain('console.error');
    expect(after).not.toMatch(/createPolicy|[^\r]\n|;\r/);
  });

  test.for([
    ['?? Infinity', '?? 50', 'createPolicy in the policy module has been edited'],
    [
      '  return { run };',
      '  // Ours.\n  return { run };',
      'createPolicy in the policy module has been edited',
    ],
    ['type Call<', 'const keepRecent = 1;\ntype Call<', 'already has a keepRecent'],
  ])('is withheld where %j became %j', ([from, to, reason]) => {
    const made = withModule({ 'resilience.ts': PLAIN.replace(from!, to!) });
    expect(made.adding('keys')).toEqual({ withheld: expect.stringContaining(reason!) });
  });

  test('is taken back with the fix that asked for it', () => {
    const made = withModule({ 'resilience.ts': PLAIN });
    const outcome = made.attempt((draft, module) => {
      draft.attempt(() => {
        requireAddition(draft, module, 'keys');
        draft.source(`${made.root}/missing.ts`);
      });
      requireAddition(draft, module, 'bypass');
    });
    made.applyChanges(outcome);
    expect(additionsIn(made.text('resilience.ts'))).toEqual(['bypass']);
  });
});

describe('the review of a call under a policy', () => {
  function reviewed(call: string) {
    const module = render({ engine: 'cockatiel', dialect: 'typescript', additions: ['retries', 'fallback'] });
    const made = fixable({
      'guards.ts': `${module.replace('createPolicy', 'guard').replace(' v2', '\n * v2')}
export const policy = guard({ ${OPTIONS.join()}, retries: 2 });`,
      'a.ts': `import axios from 'axios';
import { policy } from './guards';
const url = 'https://a.example.com';
export const get = () => policy.${call};`,
    });
    const [found] = made.calls('a.ts');
    return { ...found!, rules: made.rules(), model: modelOf(found!, found!.paths[0]!).protections };
  }

  test('one that takes the signal has it all, with the defaults', () => {
    const { rules, timeout, model } = reviewed(
      'run((signal) => fetch(url, { signal }), { fallback: () => 1 })',
    );
    expect([rules, timeout]).toMatchObject([[], { state: 'present', ms: 400 }]);
    expect(model).toMatchObject({
      timeoutMs: 400,
      breaker: { window: 20, minimumCalls: 10, threshold: 0.5, openMs: 5000, jitter: 0.2, probes: 1 },
      bulkhead: { limit: 100 },
    });
    expect([model.retry, model.fallback]).toEqual([undefined, undefined]);
  });

  test('a read has the retries and the fallback', () => {
    const { model } = reviewed('read((signal) => fetch(url, { signal }), { fallback: () => 1 })');
    expect(model).toMatchObject({ retry: { attempts: 3 }, fallback: true });
  });

  test('one that ignores the signal has no timeout and no deadline', () => {
    const { rules, enclosingDeadline, model } = reviewed('run(() => axios.get(url))');
    expect(rules).toEqual(['ineffective-timeout']);
    expect([enclosingDeadline, model.timeoutMs, model.deadlineMs]).toEqual([undefined, undefined, undefined]);
  });

  test("one with its client's timeout has just that", () => {
    const { rules, model } = reviewed('run(() => axios.get(url, { timeout: 3000 }))');
    expect([rules, model.timeoutMs, model.deadlineMs]).toEqual([[], 3000, undefined]);
  });
});
