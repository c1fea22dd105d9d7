import { expect, test } from 'vitest';
import { URI } from 'vscode-uri';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

test('the cascade and the map hand a drill the name that `calls` gives, where they show another', async () => {
  const text = `import express from 'express';
const app = express();
app.get('/a', () => fetch(\`\${settings.taxUrl}/rate\`));`;
  const { root } = project({ 'src/a.ts': text, 'package.json': '{}\n', 'seawall.json': '{}\n' });
  const [{ name }] = JSON.parse(seawall(root, 'calls', '--format', 'json').stdout).dependencies;
  expect(name).toMatch(/ in src\/a\.ts$/);

  const client = await languageClient(root);
  await client.type('src/a.ts', text);
  const target = { uri: client.uri('src/a.ts'), position: { line: 2, character: 22 } };
  const { cascade, dependency } = await client.request('seawall/cascade', target);
  const [row] = (await client.request('seawall/riskMap', {})).dependencies;
  expect([dependency, row.listedName]).toEqual([name, name]);
  expect([cascade.dependency, row.name]).not.toContain(name);
});

test("a drill runs in its file's project, but never above the open folder", async () => {
  const { root } = project({
    'one/seawall.json': '{}',
    'one/src/a.ts': '',
    'two/seawall.json': '{}',
    'two/b.ts': '',
  });
  const folderOf = async (open: string, file: string) => {
    const client = await languageClient(open);
    return URI.parse(await client.request('seawall/projectFolder', { uri: client.uri(file) })).path;
  };
  expect(await folderOf(root, 'one/src/a.ts')).toBe(URI.file(`${root}/one`).path);
  expect(await folderOf(`${root}/one/src`, 'a.ts')).toBe(URI.file(`${root}/one/src`).path);
});
