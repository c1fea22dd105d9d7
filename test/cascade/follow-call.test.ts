import { format } from 'prettier';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { bookmarkOf, followCall } from '../../server/src/cascade/follow-call';
import { USUAL_BREAKER } from '../../simulation/study/protect';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const USER = 'const user = await fetch(`${base}/users/${id}`);';
const ORDER = 'const order = await fetch(`${base}/orders/${id}`);';
const PING = 'await fetch(base);';
const file = (...lines: string[]) =>
  `const base = 'https://a.example.com';\nexport async function load(id) {\n${lines.join('\n')}\n}\n`;

/** The line of the call that was on `line` in `before`. A body starts on line 3. */
function lineAfter(before: string, line: number, after: string, wasLost = false) {
  const { root, reviewer, calls } = project({ 'a.ts': before });
  const { workspace } = reviewer;
  const lineOf = ({ at }: any) => workspace.position(at.file, at.start).line;
  const all = calls('a.ts');
  const bookmark = bookmarkOf(
    workspace,
    all.find((call) => lineOf(call) === line)!,
    all,
  );
  workspace.setUnsaved(`${root}/a.ts`, after);
  const found = followCall(workspace, { ...bookmark, wasLost }, calls('a.ts'));
  return found && lineOf(found);
}

test.each([
  ['commented out', file(`// ${USER}`, ORDER)],
  ['in a block comment', file(`/* ${USER} */`, ORDER)],
  ['deleted', file(ORDER)],
  ['replaced by a call to another path', file(USER.replace('users', 'carts'), ORDER)],
  ['replaced by a call to another host', file("const user = await fetch('https://b.example.com');", ORDER)],
  ['replaced by a write', file(USER.replace('`)', "`, { method: 'DELETE' })"), ORDER)],
  [
    'deleted, while another function gains one like it',
    `${file(ORDER)}export async function other(id) { ${USER} }`,
  ],
  ['the last call, and deleted', file()],
])('a call that is %s is gone', (_, after) => {
  expect(lineAfter(file(USER, ORDER), 3, after)).toBeUndefined();
});

test.each([
  ['calls above it', file(PING, ORDER, USER), 5],
  ['the same call into another variable', file(USER.replace('user =', 'other ='), USER, ORDER), 4],
  [
    'the same call in a function above',
    `export async function other(id) { ${USER} }\n${file(USER, ORDER)}`,
    4,
  ],
  ['the deletion of its neighbour', file(USER), 3],
  ['a new name for its variable', file('', USER.replace('user =', 'found ='), ORDER), 4],
  ['a new name for its function', file('', USER, ORDER).replace('load', 'read'), 4],
  ['a new option', file('', USER.replace('`)', "`, { cache: 'no-store' })"), ORDER), 4],
  ['a new address in a constant', file('', USER, ORDER).replace('a.example', 'b.example'), 4],
])('a call is followed through %s', (_, after, line) => {
  expect(lineAfter(file(USER, ORDER), 3, after)).toBe(line);
});

test('a call is followed through reformatting', async () => {
  const style = { parser: 'typescript', printWidth: 30, useTabs: true, endOfLine: 'crlf' } as const;
  const after = await format(file(USER, ORDER), style);
  const line = after.split('\n').findLastIndex((each) => each.includes('fetch(')) + 1;
  expect(lineAfter(file(USER, ORDER), 4, after)).toBe(line);
});

test('an equal call never stands in for one that has gone', () => {
  const [first, second] = [`const a = ${PING}`, `const b = ${PING}`];
  expect(lineAfter(file(first, second), 3, file(second))).toBeUndefined();
  expect(lineAfter(file(first, second), 3, file(second, `{ ${second} }`))).toBeUndefined();
  expect(lineAfter(file(first, second), 4, file(second))).toBe(3);
  const other = `export async function other() { ${PING} }`;
  expect(lineAfter(file(PING) + other, 3, `const base = 'https://a.example.com';\n${other}`)).toBeUndefined();

  const twins = file(PING, PING);
  expect(lineAfter(twins, 4, file('', PING, PING))).toBe(5);
  expect(lineAfter(twins, 3, file(`// ${PING}`, PING))).toBeUndefined();
  expect(lineAfter(twins, 3, file(`// ${PING}`, PING, PING), true)).toBeUndefined();
  expect(lineAfter(twins, 3, twins, true)).toBe(3);
});

async function simulating(text: string, line: number) {
  const { root } = project({ 'a.ts': text, 'package.json': '{}\n', 'seawall.json': '{}\n' });
  const client = await languageClient(root);
  await client.type('a.ts', text);
  const position = { line: line - 1, character: 0 };
  return { ...client, ...(await client.request('seawall/cascade', { uri: client.uri('a.ts'), position })) };
}
const values = { timeoutMs: 800, bulkhead: { limit: 7 } };

test('the server writes nothing for a call that has gone, though another has its position', async () => {
  const { request, type, target } = await simulating(file(USER, ORDER), 3);
  await type('a.ts', file(ORDER));
  const gone = { withheld: 'the call is no longer in the code.' };
  expect(await request('seawall/cascade', target)).toBeNull();
  expect(await request('seawall/protect', { ...target, values })).toEqual(gone);
  expect(await request('seawall/saveFigures', { ...target, edits: {} })).toEqual(gone);
});

test.each([
  ['one of two equal calls', file(PING, PING), 4],
  ['a call with options of its own', file(ORDER, "await fetch(base, { method: 'POST', body: id });"), 4],
  [
    'a call whose argument was narrowed',
    file(ORDER, 'if (id.key) {\nawait fetch(`${base}/${id.key}`);\n}'),
    5,
  ],
])("the server follows %s through Seawall's wrap", async (_, text, line) => {
  const { request, type, uri, target } = await simulating(text, line);
  const { edit, withheld } = await request('seawall/protect', { ...target, values });
  expect(withheld).toBeUndefined();
  const changes = edit.documentChanges.filter((change: any) => change.edits);
  let wrapped = '';
  for (const { textDocument, edits } of changes.filter((change: any) =>
    change.textDocument.uri.endsWith('.ts'),
  )) {
    const isCaller = textDocument.uri === uri('a.ts');
    const after = TextDocument.applyEdits(TextDocument.create('', '', 1, isCaller ? text : ''), edits);
    await type(new URL(textDocument.uri).pathname, after);
    if (isCaller) wrapped = after;
  }
  const { position } = (await request('seawall/cascade', target)).target;
  expect(position.line).toBe(wrapped.split('\n').findLastIndex((each) => each.includes('fetch(')));
});

test('saved numbers name the version of the document that they were worked out for', async () => {
  const { request, type, uri, target, cascade } = await simulating(file(USER), 3);
  await type('seawall.json', '{}\n');
  await type('seawall.json', '{ }\n');
  const { id } = cascade.figures.find(({ kind }: any) => kind === 'slots');
  const { edit } = await request('seawall/saveFigures', { ...target, edits: { [id]: 35 } });
  expect(edit.documentChanges).toMatchObject([{ textDocument: { uri: uri('seawall.json'), version: 2 } }]);
});

test('a wrap edits the unsaved text of package.json', async () => {
  const { request, type, uri, target } = await simulating(file(USER), 3);
  const manifest = '{\n  "name": "unsaved",\n  "dependencies": { "express": "^5.0.0" }\n}\n';
  await type('package.json', manifest);
  const { edit } = await request('seawall/protect', {
    ...target,
    values: { ...values, breaker: USUAL_BREAKER },
  });
  const { textDocument, edits } = edit.documentChanges.find(
    (each: any) => each.textDocument?.uri === uri('package.json'),
  );
  expect(textDocument.version).toBe(1);
  const { dependencies } = JSON.parse(
    TextDocument.applyEdits(TextDocument.create('', '', 1, manifest), edits),
  );
  expect(Object.keys(dependencies).sort()).toEqual(['cockatiel', 'express']);
});
