import { existsSync, readFileSync } from 'node:fs';
import { check, format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { textAfter } from '../../server/src/fixes/fix';
import { formatted, formattedChanges } from '../../server/src/fixes/formatting/formatted';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const CODE = `export async function pay(order: string, amount: number) {
  const response = await fetch('https://pay.example.com/orders/' + order, { method: 'POST' });
  return response.status + amount;
}
`;
const LONGER = CODE.replace("'POST'", "'POST', signal: AbortSignal.timeout(10000)");
const tidy = (text: string, options: object) => format(text, { parser: 'typescript', ...options });

async function rewritten(files: Record<string, string>, before: string | undefined, after: string) {
  const { root, reviewer } = project(files);
  const [result] = await formatted(reviewer.workspace, [{ file: `${root}/src/a.ts`, before, after }]);
  return { text: result!.after, root };
}

describe('a clean file stays clean', () => {
  const NARROW = { singleQuote: true, printWidth: 60 };
  const OBJECT = '{ singleQuote: true, printWidth: 60 }';
  test.each<[Record<string, string>, object]>([
    [{ '.prettierrc': JSON.stringify(NARROW) }, NARROW],
    [{ '.prettierrc': '# ours\r\nsingleQuote: true\r\nprintWidth: 60\r\n' }, NARROW],
    [{ '.prettierrc': '' }, {}],
    [{ '.prettierrc.json5': `// ours\n${OBJECT}` }, NARROW],
    [{ '.prettierrc.js': `module.exports = ${OBJECT};` }, NARROW],
    [
      { 'prettier.config.ts': `const config = ${OBJECT};\nexport default { ...config } satisfies Config;` },
      NARROW,
    ],
    [{ 'package.json': JSON.stringify({ prettier: NARROW }) }, NARROW],
    [{ 'package.json': '{ "prettier": "./tools/style.json" }', 'tools/style.json': OBJECT }, NARROW],
    [{ '.prettierrc': '{ "semi": false }', 'src/.prettierrc.yml': OBJECT }, NARROW],
    [{ 'package.json': '{ "devDependencies": { "prettier": "^3.0.0" } }' }, {}],
    [{ 'package.json': '{ "devDependencies": { "prettier": "2.8.4" } }' }, { trailingComma: 'es5' }],
    [
      {
        '.prettierrc': JSON.stringify({
          overrides: [
            { files: '*.ts', options: NARROW },
            { files: ['src/**'], excludeFiles: 'a.ts', options: { semi: false } },
          ],
        }),
      },
      NARROW,
    ],
    [
      {
        '.prettierrc': '{ "printWidth": 60 }',
        '.editorconfig':
          'root = true\n[*]\nindent_size = 3\nmax_line_length = 200\n[*.md]\nindent_size = 8\n',
        'src/.editorconfig': '[*.{js,ts}]\r\nindent_size = 4\r\n',
      },
      { tabWidth: 4, printWidth: 60 },
    ],
    [{ '.prettierrc': '{}', '.editorconfig': '[*]\nindent_style = tab\n' }, { useTabs: true }],
  ])('with %j', async (files, options) => {
    const expected = await tidy(LONGER, options);
    expect((await rewritten(files, await tidy(CODE, options), LONGER)).text).toBe(expected);
    expect((await rewritten(files, undefined, LONGER)).text).toBe(expected);
  });

  test('with its line endings', async () => {
    const [before, after] = await Promise.all(
      [CODE, LONGER].map((each) => tidy(each, { endOfLine: 'crlf' })),
    );
    const { text } = await rewritten({ '.prettierrc': '{}' }, before, LONGER.replaceAll('\n', '\r\n'));
    expect(text).toBe(after);
  });
});

describe('nothing is formatted', () => {
  test.each<Record<string, string>>([
    { '.editorconfig': '[*]\nindent_size = 2\n' },
    { '.prettierrc': '{}', '.prettierignore': 'src/\n' },
    { '.prettierrc': '{ "requirePragma": true }' },
  ])('with %j', async (files) => {
    expect((await rewritten(files, await tidy(CODE, {}), LONGER)).text).toBe(LONGER);
  });

  test.each<Record<string, string>>([
    { '.prettierrc': '{ "printWidth": ' },
    { '.prettierrc': '{ "printWidth": "wide" }' },
    { '.prettierrc': '"@acme/prettier-config"' },
    { '.prettierrc.js': "module.exports = { ...require('@acme/style'), semi: true };" },
  ])('on a guess, with %j', async (files) => {
    expect((await rewritten(files, CODE, LONGER)).text).toBe(LONGER);
    expect((await rewritten(files, undefined, LONGER)).text).toBe(LONGER);
  });

  test('in a file that Prettier cannot parse', async () => {
    expect((await rewritten({ '.prettierrc': '{}' }, 'f(', 'f(1,')).text).toBe('f(1,');
  });
});

test('in a file that is not clean, only the fix is formatted', async () => {
  const untidy = 'const   kept =  [1,2];\n\n';
  const before = untidy + (await tidy(CODE, {}));
  const after = before.replace('"POST",', '"POST", signal: AbortSignal.timeout(10000),');
  const { text } = await rewritten({ '.prettierrc': '{}' }, before, after);
  expect(text).toBe(untidy + (await tidy(LONGER, {})));
  expect((await rewritten({ '.prettierrc': '{}' }, CODE, LONGER)).text).toBe(LONGER);
});

test("the project's configuration and plugins are never run", async () => {
  const mark = "require('node:fs').writeFileSync(__dirname + '/ran', '');";
  const files = {
    '.prettierrc.js': `${mark}\nmodule.exports = { plugins: [require('./plugin.js'), './plugin.js'], semi: false };`,
    'plugin.js': mark,
  };
  const { text, root } = await rewritten(files, undefined, LONGER);
  expect(text).toBe(await tidy(LONGER, { semi: false }));
  expect(existsSync(`${root}/ran`)).toBe(false);
});

test('edits cover only the lines that change', async () => {
  const { root, reviewer } = project({ '.prettierrc': '{}' });
  const before = 'one();\ntwo();\nthree();\n';
  const edits = [4, 20].map((start) => ({ start, end: start, text: '1,2' }));
  const changes = { files: [{ file: `${root}/a.ts`, before, edits }], notes: [] };
  const [change] = (await formattedChanges(reviewer.workspace, changes)).files;
  expect(textAfter(change!)).toBe('one(1, 2);\ntwo();\nthree(1, 2);\n');
  expect(change!.edits.map(({ start, end }) => before.slice(start, end))).toEqual(['one();\n', 'three();\n']);
});

test('the command line formats what it writes, and reports places in that text', async () => {
  const skipped = 'export const get = () => https.get("https://mail.example.com").end();\n';
  const before = `import https from "node:https";\n\n${await tidy(CODE, {})}${skipped}`;
  const { root } = project({ '.prettierrc': '{}', 'package.json': '{}', 'a.ts': before });
  const { stdout } = seawall(root, 'fix', '--rule', 'missing-breaker');
  const read = (name: string) => readFileSync(`${root}/${name}`, 'utf8');
  expect(read('a.ts')).toContain('Policy');
  for (const name of ['a.ts', 'resilience.ts'])
    expect(await check(read(name), { filepath: name })).toBe(true);
  const [, line, column] = /skipped a\.ts:(\d+):(\d+)/.exec(stdout)!.map(Number);
  const lines = read('a.ts').split('\n');
  expect(lines[line! - 1]!.slice(column! - 1)).toMatch(/^https\.get/);
});

test('the editor formats the fix that is chosen', async () => {
  const before = 'export const a = () => fetch("https://pay.example.com/a/long/path");\n';
  const { root } = project({ '.prettierrc': '{}', 'a.ts': '' });
  const client = await languageClient(root);
  await client.type('a.ts', before);
  const [uri, position] = [client.uri('a.ts'), { line: 0, character: 24 }];
  const [offered] = await client.request('textDocument/codeAction', {
    textDocument: { uri },
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  const { edit } = await client.request('codeAction/resolve', offered);
  const document = TextDocument.create(uri, 'typescript', 1, before);
  expect(TextDocument.applyEdits(document, edit.documentChanges[0].edits)).toBe(
    await tidy(before.replace('")', '", { signal: AbortSignal.timeout(10000) })'), {}),
  );
});
