import ts51 from 'typescript51';
import { expect, test } from 'vitest';
import { fixable, TIMEOUTS, WRAP } from '../../fixes/support/fixing';
import { narrowedFiles } from '../../fixes/support/narrowed-calls';
import { MODULES } from './running';

const URL = "'https://pay.example.com'";
const axiosWith = (parameters: string, body: string) =>
  `import axios, * as types from 'axios';\nexport type Config = types.AxiosRequestConfig;\nexport async function run(${parameters}) {\n  ${body}\n}\n`;

/** Callers' signals, of the global type and of the likenesses that clients declare. */
const SIGNALS = {
  'fetch.ts': `export const run = (signal?: AbortSignal) => fetch(${URL}, { signal });\n`,
  'init.ts': `export const run = (init?: RequestInit) => fetch(${URL}, init);\n`,
  'constant.ts': axiosWith(
    '',
    `const options: types.AxiosRequestConfig = { url: ${URL} };\n  await axios.request(options);`,
  ),
  'whole.ts': axiosWith('config?: Config', `await axios.get(${URL}, config);`),
  'spread.ts': axiosWith('config: Config', `await axios.get(${URL}, { ...config, responseType: 'json' });`),
  'member.ts': axiosWith(
    'job: { config: Config }',
    `await axios.get(${URL}, { signal: job.config.signal });`,
  ),
  'taken.ts': axiosWith('{ signal }: Config', `await axios.get(${URL}, { signal });`),
  'generic.ts': axiosWith('signal?: types.GenericAbortSignal', `await axios.get(${URL}, { signal });`),
  'global.ts': axiosWith('job: { signal?: AbortSignal }', `await axios.get(${URL}, { signal: job.signal });`),
  'options.ts': 'export interface RequestOptions {\n  method?: string;\n}\n',
  'namesake.ts': `import type { RequestOptions } from './options.js';\nexport const run = (options: RequestOptions) => fetch(${URL}, options);\n`,
};

/** A call that nothing calls leaves its timeout to its callers. */
const CALLERS = `${[
  ['fetch', ''],
  ['init', ''],
  ['whole', ''],
  ['spread', '{}'],
  ['member', '{ config: {} }'],
  ['taken', '{}'],
  ['generic', ''],
  ['global', '{}'],
  ['namesake', '{}'],
]
  .map(([name, given]) => `import * as ${name}Client from './${name}.js';\nvoid ${name}Client.run(${given});`)
  .join('\n')}\n`;

/** Without Node's types, which declare what the compiler's own library lacks. */
function errorsOn51(files: readonly string[]) {
  const program = ts51.createProgram(files, {
    target: ts51.ScriptTarget.ES2022,
    module: ts51.ModuleKind.ESNext,
    moduleResolution: ts51.ModuleResolutionKind.Bundler,
    types: [],
    strict: true,
    skipLibCheck: true,
  });
  return files
    .flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)))
    .map(
      ({ file, messageText }) => `${file!.fileName}: ${ts51.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
}

test.each([[TIMEOUTS], [WRAP]])('fixed code compiles with TypeScript 6 and 5.1: %j', (rules) => {
  const made = fixable({ ...SIGNALS, 'callers.ts': CALLERS, ...narrowedFiles() }, MODULES);
  const files = made.reviewer.workspace.sourceFiles();
  expect(errorsOn51(files)).toEqual([]);
  expect(made.fix(rules).skipped).toEqual([]);
  expect(made.rules().filter((rule) => rules.includes(rule))).toEqual([]);
  expect(errorsOn51(files)).toEqual([]);
  for (const name of ['global.ts', 'constant.ts']) expect(made.text(name)).not.toContain('as AbortSignal');
});
