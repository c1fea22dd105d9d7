import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LITERALS, otherEditor, titled } from './other-editor';

const CODE = `import axios from 'axios';
const api = axios.create({ baseURL: 'https://pay_ments.example.com' });
export const pay = () => api.post('/pay');
// seawall-ignore missing-timeout
export const nothing = 1;
`;
const FILES = { 'a.ts': CODE };
const TAKES_EDITS = { workspace: { applyEdit: true }, textDocument: { codeAction: LITERALS } };

test('a client that declares nothing is sent only the base protocol', async () => {
  const { server, open, request, received, uri } = await otherEditor(FILES, {});
  expect(server.capabilities.codeActionProvider).toBe(true);
  const { published, hover, actions } = await open('a.ts', 'api.post');
  expect(published.diagnostics.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['missing-timeout', 'unused-ignore']),
  );
  expect(Object.keys(published).sort()).toEqual(['diagnostics', 'uri', 'version']);
  for (const diagnostic of published.diagnostics)
    expect(Object.keys(diagnostic).sort()).toEqual(['code', 'message', 'range', 'severity', 'source']);

  const { contents } = await hover();
  expect(contents.kind).toBe('plaintext');
  expect(contents.value).toContain('Seawall: a call to pay_ments.example.com\n');
  expect(contents.value).not.toMatch(/\\|\*\*|\]\(/);

  const offered = await actions();
  titled(offered, 'Add a timeout');
  for (const action of offered) {
    expect(Object.keys(action).sort()).toEqual(['arguments', 'command', 'title']);
    expect(server.capabilities.executeCommandProvider.commands).toContain(action.command);
  }
  expect(offered.map(({ title }) => title)).not.toContain('Add a fallback');

  expect(await request('textDocument/codeLens', { textDocument: { uri: uri('a.ts') } })).toEqual([]);
  await request('workspace/executeCommand', { command: 'seawall.reviewWorkspace' });
  const base = [
    'textDocument/publishDiagnostics',
    'window/logMessage',
    'window/showMessage',
    'seawall/didReview',
  ];
  expect(received.filter(({ method }) => !base.includes(method))).toEqual([]);
});

test('for a client that takes no edits, a chosen fix is written to disk', async () => {
  const { open, choose, read, messages, sent } = await otherEditor(FILES, {});
  const { actions } = await open('a.ts', 'api.post');
  await choose(titled(await actions(), 'Protect this call'));
  expect(read('a.ts')).toContain('Policy.run(');
  expect(read('resilience.ts')).toContain('pay_ments.example.com');
  expect(messages()).toEqual([expect.stringMatching(/^Wrote resilience\.ts, .*a\.ts/)]);
  expect(sent('workspace/applyEdit')).toEqual([]);
});

test('nothing is written to disk under unsaved text', async () => {
  const { open, choose, read, messages, root } = await otherEditor(FILES, {});
  const { actions } = await open('a.ts', 'api.post', `// unsaved\n${CODE}`);
  await choose(titled(await actions(), 'Protect this call'));
  expect([read('a.ts'), existsSync(`${root}/resilience.ts`)]).toEqual([CODE, false]);
  expect(messages()).toEqual([expect.stringMatching(/^Not applied: .*save your files first\.$/)]);
});

test('an action has plain changes, and no part that was not declared', async () => {
  const { open, uri, server } = await otherEditor(FILES, TAKES_EDITS);
  expect(server.capabilities.codeActionProvider.resolveProvider).toBe(false);
  const offered = await (await open('a.ts', 'api.post')).actions();
  expect(Object.keys(titled(offered, 'Add a timeout').edit.changes)).toEqual([uri('a.ts')]);
  expect(JSON.stringify(offered)).not.toMatch(
    /"(documentChanges|isPreferred|disabled|data|codeDescription|relatedInformation|tags)"/,
  );
});

test.each([
  ['plain changes', {}],
  ['versioned changes', { workspaceEdit: { documentChanges: true } }],
])('a client with %s that cannot create a file finds it written, and makes the rest', async (_, edits) => {
  const capabilities = { ...TAKES_EDITS, workspace: { applyEdit: true, ...edits } };
  const { open, choose, read, sent, uri, root } = await otherEditor(FILES, capabilities);
  const action = titled(await (await open('a.ts', 'api.post')).actions(), 'Protect this call');
  expect(existsSync(`${root}/resilience.ts`)).toBe(false);
  expect(await choose(action)).toBeUndefined();
  expect(read('resilience.ts')).toContain('pay_ments.example.com');
  expect(read('a.ts')).toBe(CODE);
  const [{ edit }] = sent('workspace/applyEdit');
  const edited = edit.documentChanges?.map((each) => each.textDocument.uri) ?? Object.keys(edit.changes);
  expect(edited.sort()).toEqual([uri('a.ts'), uri('package.json')]);
});

test('a declaration that needs a new seawall.json is written too', async () => {
  const code = `import { Weather } from 'sunny';\nexport const load = async () => await new Weather().today();`;
  const { open, choose, read } = await otherEditor({ 'a.ts': code }, TAKES_EDITS);
  await choose(titled(await (await open('a.ts', 'today')).actions(), 'Declare sunny as local'));
  expect(JSON.parse(read('seawall.json'))).toEqual({ localModules: ['sunny'] });
});
