import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linksIn } from './support/links';
import { project } from './support/project';

test('every link in the tarball leads somewhere, and the commands have their files', () => {
  // Packing the clone itself would build it again, under the other tests.
  const manifest = { ...JSON.parse(readFileSync('package.json', 'utf8')), scripts: {} };
  const { root } = project({ 'package.json': JSON.stringify(manifest) });
  for (const name of ['.npmignore', 'README.md', 'LICENSE', 'dist', 'docs', 'schemas', 'examples'])
    cpSync(name, `${root}/${name}`, { recursive: true });
  const [packed] = JSON.parse(
    execFileSync('npm', ['pack', '--dry-run', '--json'], { cwd: root, encoding: 'utf8' }),
  );
  const files = packed.files.map(({ path }: any) => path);
  const { count, dead } = linksIn(root, files);
  expect(count).toBeGreaterThan(100);
  expect(dead).toEqual([]);
  expect(files.filter((file: string) => /^examples|\.map$/.test(file))).toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining(['dist/preload.js', 'dist/drill.js', 'docs/rules/missing-timeout.md']),
  );
});

test.each(['README.md', 'docs/README.md'])('%s lists every page of the manual', (index) => {
  const pages = readdirSync('docs').filter((name) => name.endsWith('.md') && name !== 'README.md');
  expect(pages.filter((name) => !readFileSync(index, 'utf8').includes(`${name})`))).toEqual([]);
});
