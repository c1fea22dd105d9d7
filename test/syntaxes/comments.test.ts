import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, Registry } from 'vscode-textmate';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json';

const require = createRequire(import.meta.url);
const [contribution] = manifest.contributes.grammars;
const GRAMMARS: Record<string, string> = {
  'source.ts': require.resolve('tm-grammars/grammars/typescript.json'),
  'source.tsx': require.resolve('tm-grammars/grammars/tsx.json'),
  'source.js': require.resolve('tm-grammars/grammars/javascript.json'),
  'source.js.jsx': require.resolve('tm-grammars/grammars/jsx.json'),
  [contribution.scopeName]: require.resolve(`../../${contribution.path}`),
};

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: async (scope) => JSON.parse(readFileSync(GRAMMARS[scope], 'utf8')),
  getInjections: (scope) => (contribution.injectTo.includes(scope) ? [contribution.scopeName] : []),
});

async function tokenize(language: string, source: string) {
  const grammar = (await registry.loadGrammar(language))!;
  let stack = INITIAL;
  return source.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map((token) => ({
      text: line.slice(token.startIndex, token.endIndex),
      scopes: token.scopes,
    }));
  });
}

describe.each(['source.ts', 'source.tsx', 'source.js', 'source.js.jsx'])('in %s', (language) => {
  const coloured = async (source: string) =>
    (await tokenize(language, source))
      .filter(({ scopes }) => /^(?!punctuation|keyword\.operator).*\.seawall$/.test(scopes.at(-1)!))
      .map(({ text, scopes }) => `${scopes.at(-1)!.split('.')[0]} ${text}`);

  it('colours the rules of an ignore, and leaves its reason as a comment', async () => {
    expect(await coloured('// seawall-ignore missing-timeout, missing-breaker -- a long poll')).toEqual([
      'keyword seawall-ignore',
      'entity missing-timeout',
      'entity missing-breaker',
    ]);
  });

  it('colours settings', async () => {
    expect(
      await coloured('  //seawall: dependency=pay.example.com p50=50ms p99=1.5s rate=15/s slots=20'),
    ).toEqual([
      'keyword seawall:',
      ...['entity dependency', 'string pay.example.com', 'entity p50', 'constant 50ms'],
      ...['entity p99', 'constant 1.5s', 'entity rate', 'constant 15/s', 'entity slots', 'constant 20'],
    ]);
  });

  it.each([
    ['/* seawall-ignore-file nested-retry */', ['keyword seawall-ignore-file', 'entity nested-retry']],
    ['/** seawall: dependency=bank*/', ['keyword seawall:', 'entity dependency', 'string bank']],
  ])('colours the block comment %s', async (source, expected) => {
    expect(await coloured(source)).toEqual(expected);
  });

  it.each([
    '// see seawall-ignore missing-timeout',
    '// seawall-ignored missing-timeout',
    '// http://seawall: p99=1s',
    'const text = "// seawall-ignore missing-timeout";',
    'const text = `\n// seawall: p99=200ms\n`;',
  ])('leaves %j alone', async (source) => {
    expect(await coloured(source)).toEqual([]);
  });

  it.each([
    '// seawall-ignore a -- b\n',
    '// seawall: dependency=\n',
    '/* seawall-ignore a -- b */ ',
    '/* seawall: p99=*/',
  ])('ends with the comment %j', async (comment) => {
    const next = (await tokenize(language, `${comment}const next = 1;`)).find(({ text }) => text === 'const');
    expect(next?.scopes.join(' ')).toMatch(/^source\S+ meta\.var\S+ storage\.type\S+$/);
  });
});
