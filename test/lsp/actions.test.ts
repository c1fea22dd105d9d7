import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seawall } from '../support/cli';
import { project } from '../support/project';
import { CAPABLE, otherEditor, titled } from './other-editor';

const [INVOKED, AUTOMATIC] = [{ triggerKind: 1 }, { triggerKind: 2 }];
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Large enough for checks to be put off, with a wrapper whose many callers choose only the host. */
const LARGE = {
  ...Object.fromEntries(times(160, (index) => [`other/${index}.ts`, 'export {};\n'])),
  'api.ts': `import axios, { type AxiosRequestConfig } from 'axios';
export async function get(url: string, config?: AxiosRequestConfig) {
  const response = await axios.get(url, config);
  return response.data;
}
`,
  'books.ts': `import { get } from './api';\nexport const book = () => get('https://books.example.com');\n`,
  'films.ts': `import { get } from './api';
${times(30, (index) => `export const film${index} = () => get('https://films.example.com/${index}');`).join('\n')}
`,
};
const editedBy = (edit: any) => edit.documentChanges.map(({ textDocument }) => textDocument.uri);

test("a caller of a wrapper is offered the wrapper's timeout, and is led there", async () => {
  const { open, choose, uri, sent, messages } = await otherEditor(LARGE, CAPABLE);
  const { actions, published } = await open('films.ts', "get('https://films.example.com/7");
  expect(published.diagnostics.map(({ code }) => code)).not.toContain('missing-timeout');
  const offered = await actions(INVOKED);
  expect(offered[0]).toMatchObject({ title: 'In get: Add a timeout', isPreferred: true });
  expect(editedBy(await choose(offered[0]))).toEqual([uri('api.ts')]);
  expect(messages()).toEqual([
    expect.stringMatching(/^The fix is in api\.ts\. Save it to keep the change\./),
  ]);

  await choose(titled(offered, 'Go to get'));
  const shown = sent('window/showDocument').map((each) => [each.uri, each.selection.start.line]);
  expect(shown).toEqual(times(2, () => [uri('api.ts'), 2]));
});

test('a menu that was asked for offers only what works', async () => {
  const { open, choose } = await otherEditor({ ...LARGE, '.prettierrc': '{}' }, CAPABLE);
  const offered = await (await open('films.ts', "get('https://films.example.com/7")).actions(INVOKED);
  expect(titled(offered, 'Add a fallback').disabled.reason).toContain('every caller');
  const fixes = offered.filter(({ disabled, title }) => !disabled && !title.startsWith('Go to'));
  expect(fixes.length).toBeGreaterThan(1);
  for (const fix of fixes) expect(await choose(fix), fix.title).toBeDefined();
});

test('a fix that follows the cursor says that it is unchecked, and its refusal is a message', async () => {
  const { open, choose, messages } = await otherEditor(LARGE, CAPABLE);
  const { actions } = await open('films.ts', "get('https://films.example.com/7");
  const fallback = titled(await actions(AUTOMATIC), 'Add a fallback');
  expect(fallback.title).toMatch(/\(not checked yet\)$/);
  expect(await choose(fallback)).toBeUndefined();
  expect(messages()).toEqual(['Not applied: it would apply to every caller of get.']);
  expect(titled(await actions(AUTOMATIC), 'Add a fallback').disabled).toBeDefined();
});

test('a call that the baseline accepts keeps its fixes, and needs no ignoring', async () => {
  const code = `export const pay = () => fetch('https://pay.example.com');\n`;
  const { root } = project({ 'package.json': '{}', 'a.ts': code });
  expect(seawall(root, 'baseline').status).toBe(0);
  const files = readdirSync(root).map((name) => [name, readFileSync(`${root}/${name}`)]);
  const { open } = await otherEditor(Object.fromEntries(files), CAPABLE);
  const { published, actions } = await open('a.ts', 'fetch');
  expect(published.diagnostics).toEqual([]);
  const offered = await actions();
  expect(offered[0]).toMatchObject({ title: 'Add a timeout', isPreferred: true });
  expect(JSON.stringify(offered[0].edit)).toContain('AbortSignal.timeout');
  expect(offered.filter(({ title }) => title.startsWith('Ignore'))).toEqual([]);
});

test('a fix names the other files that it changes, and stays in the one that it was chosen in', async () => {
  const code = `export const pay = () => fetch('https://pay.example.com');\n`;
  const { open, choose, messages, sent } = await otherEditor({ 'a.ts': code }, CAPABLE);
  await choose(titled(await (await open('a.ts', 'fetch')).actions(), 'Protect this call'));
  expect(messages()).toEqual([expect.stringContaining('The fix also changed resilience.ts, package.json.')]);
  expect(sent('window/showDocument')).toEqual([]);
});

const NESTED = `import { Pool } from 'pg';
export const pool = new Pool({
  host: 'db',
});
export const pay = async () =>
  fetch('https://pay.example.com', {
    method: 'POST',
    body: (await fetch('https://cart.example.com')).body,
  });
export const after = 1;
`;

test.each([
  ["'POST'", 'missing-timeout', 5],
  ['cart.example', 'missing-timeout', 7],
  ["'db'", 'unbounded-client', 1],
])('with the cursor at %s, the preferred fix is for the innermost call', async (word, code, line) => {
  const { open } = await otherEditor({ 'a.ts': NESTED }, CAPABLE);
  const offered = await (await open('a.ts', word)).actions({ only: ['quickfix'] });
  expect(offered.filter(({ isPreferred }) => isPreferred)).toMatchObject([
    { diagnostics: [{ code, range: { start: { line } } }] },
  ]);
});

test('after the call there is no fix', async () => {
  const { open } = await otherEditor({ 'a.ts': NESTED }, CAPABLE);
  expect(await (await open('a.ts', 'after')).actions()).toEqual([]);
});
