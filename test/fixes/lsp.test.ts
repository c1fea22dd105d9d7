import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const CODE = `export const pay = () =>
  fetch('https://pay.example.com', { method: 'POST' });
export const mail = () =>
  fetch('https://mail.example.com');
`;
const CONFIG = '{ "dependencies": { "pay": { "hosts": ["pay.example.com"], "p99Ms": 200 } } }';
const position = { line: 1, character: 2 };

async function editor() {
  const { root } = project({ 'a.ts': '', 'package.json': '{}\n', 'seawall.json': CONFIG });
  const client = await languageClient(root);
  await client.type('a.ts', CODE);
  const uri = client.uri('a.ts');
  const actions = (context: object = {}): Promise<any[]> =>
    client.request('textDocument/codeAction', {
      textDocument: { uri },
      range: { start: position, end: position },
      context: { diagnostics: [], ...context },
    });
  const textAfter = (edit: any) => {
    const { edits } = edit.documentChanges.find((change: any) => change.textDocument?.uri === uri);
    return TextDocument.applyEdits(TextDocument.create(uri, 'typescript', 1, CODE), edits);
  };
  return { ...client, actions, textAfter };
}

test('the timeout is the one preferred fix, its edit is versioned, and a withheld fix says why', async () => {
  const { actions, textAfter, type, rules } = await editor();
  const offered = await actions();
  const [first] = offered;
  expect(offered.filter(({ isPreferred }) => isPreferred)).toEqual([first]);
  expect(first).toMatchObject({
    title: 'Add a timeout',
    kind: 'quickfix',
    diagnostics: [{ code: 'missing-timeout' }],
  });
  expect(first.edit.documentChanges[0].textDocument.version).toBe(1);
  expect(offered.find(({ title }) => title === 'Add a fallback').disabled.reason).toMatch(
    /^A write must not/,
  );
  expect(offered.at(-1).title).toMatch(/^Ignore/);

  await type('a.ts', textAfter(first.edit));
  expect(rules('a.ts').filter((rule) => rule === 'missing-timeout')).toHaveLength(1);
});

test('the wrap is one edit that creates the module, and then tells the install command', async () => {
  const { actions, uri, request, connection } = await editor();
  const { edit, command } = (await actions()).find(({ title }) => title.startsWith('Protect this call'));
  expect(edit.documentChanges[0]).toEqual({ kind: 'create', uri: uri('resilience.ts') });
  const shown = new Promise((resolve) => connection.onNotification('window/showMessage', resolve));
  await request('workspace/executeCommand', command);
  expect(await shown).toMatchObject({ message: expect.stringContaining('run "npm install"') });
});

test('fix-all adds every timeout when asked, and only configured ones on save', async () => {
  const { actions, textAfter } = await editor();
  const timeouts = async (triggerKind: number) => {
    const [action] = await actions({ only: ['source.fixAll'], triggerKind });
    expect(action.kind).toBe('source.fixAll.seawall');
    return textAfter(action.edit).match(/timeout\(\d+\)/g);
  };
  expect(await timeouts(1)).toEqual(['timeout(400)', 'timeout(10000)']);
  expect(await timeouts(2)).toEqual(['timeout(400)']);
});

test('an action that is worked out when chosen is refused once the code has changed', async () => {
  const { request, uri, type, connection } = await editor();
  const title = 'Protect all calls to pay';
  const action = {
    title,
    data: { title, uri: uri('a.ts'), version: 1, range: { start: position, end: position } },
  };
  expect((await request('codeAction/resolve', action)).edit.documentChanges).not.toEqual([]);
  await type('a.ts', `${CODE}\n`);
  const { edit, command } = await request('codeAction/resolve', action);
  expect(edit).toBeUndefined();
  const shown = new Promise((resolve) => connection.onNotification('window/showMessage', resolve));
  await request('workspace/executeCommand', command);
  expect(await shown).toEqual({ type: 2, message: 'Not applied: the code has changed.' });
});

test('seawall/protect writes the chosen values, or says why not', async () => {
  const { request, uri } = await editor();
  const values = { timeoutMs: 321, bulkhead: { limit: 7 } };
  const { edit } = await request('seawall/protect', { uri: uri('a.ts'), position, values });
  expect(edit.documentChanges[1].edits[0].newText).toContain(
    'name: "pay",\n  timeoutMs: 321,\n  bulkhead: { limit: 7 },\n',
  );
  const nowhere = { uri: uri('a.ts'), position: { line: 4, character: 0 }, values };
  expect(await request('seawall/protect', nowhere)).toHaveProperty('withheld');
});

test('the hover says why a fix is withheld', async () => {
  const { request, uri } = await editor();
  const { contents } = await request('textDocument/hover', { textDocument: { uri: uri('a.ts') }, position });
  expect(contents.value).toMatch(/withholds:\n\n- "Add a fallback": a write must not report a success/);
});

test("a policy module's additions are on offer in it", async () => {
  const { request, uri, type, actions } = await editor();
  const { edit } = (await actions()).find(({ title }) => title.startsWith('Protect this call'));
  await type('resilience.ts', edit.documentChanges[1].edits[0].newText);
  const offered = await request('textDocument/codeAction', {
    textDocument: { uri: uri('resilience.ts') },
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  expect(offered.find(({ title }: any) => title === 'Add metrics').edit.documentChanges).toHaveLength(1);
});
