import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { withClient, withLocalModule } from '../../server/src/fixes/declare-module';
import { parseConfig } from '../../server/src/workspace/config/parse-config';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const calling = (method: string) =>
  `import { Weather } from 'sunny';\nexport const load = async () => await new Weather().${method}();`;

test('a blind spot has a hover, and actions that declare it for every file', async () => {
  const { root, write } = project({
    'package.json': '{}',
    'a.ts': calling('today'),
    'b.ts': calling('week'),
  });
  const client = await languageClient(root);
  await client.type('a.ts', calling('today'));
  const textDocument = { uri: client.uri('a.ts') };
  const position = { line: 1, character: 54 };
  const hover = () => client.request('textDocument/hover', { textDocument, position });
  expect((await hover()).contents.value).toContain('**sunny** is not reviewed');

  const actions = await client.request('textDocument/codeAction', {
    textDocument,
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  expect(actions.map(({ title }) => title)).toEqual([
    'Declare sunny as a client in seawall.json',
    'Declare sunny as local in seawall.json',
  ]);
  const choose = async (action) => {
    const [created, { edits }] = action.edit.documentChanges;
    expect(created).toEqual({ kind: 'create', uri: client.uri('seawall.json') });
    const text = TextDocument.applyEdits(TextDocument.create('', 'json', 0, ''), edits);
    write('seawall.json', text);
    await client.changedOnDisk('seawall.json');
    return JSON.parse(text);
  };
  expect(await choose(actions[0])).toEqual({
    clients: [{ module: 'sunny', calls: ['Weather.today', 'Weather.week'] }],
  });
  expect(client.rules('a.ts')).toContain('missing-timeout');
  expect(await choose(actions[1])).toEqual({ localModules: ['sunny'] });
  expect([client.rules('a.ts'), await hover()]).toEqual([[], null]);
});

test.each([
  ['{}', '{"localModules": ["b"]}'],
  ['{ "localModules": ["a"] }', '{ "localModules": ["a", "b"] }'],
  ['{\r\n\t"rules": {} // why\r\n}', '{\r\n\t"rules": {}, // why\r\n\t"localModules": ["b"]\r\n}'],
  [
    '{\n  "localModules": [\n    "a", // why\n  ],\n}',
    '{\n  "localModules": [\n    "a", // why\n    "b",\n  ],\n}',
  ],
  ['// why', '// why\n{\n  "localModules": ["b"]\n}\n'],
])('a declaration keeps the layout and comments of %j', (before, after) =>
  expect(withLocalModule(before, 'b')).toBe(after),
);

test('new calls join an entry of the module, unless that describes its arguments', () => {
  const declared = (entry: object) => {
    const text = JSON.stringify({ clients: [{ module: 'sunny', calls: ['a'], ...entry }] });
    const after = withClient(text, parseConfig(text, []).config, 'sunny', ['b']);
    return JSON.parse(after).clients.map(({ calls }) => calls);
  };
  expect([declared({}), declared({ urlArgument: 0 })]).toEqual([[['a', 'b']], [['a'], ['b']]]);
});
