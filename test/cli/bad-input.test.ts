import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { foldersUpFrom, normalisePath, relativePath } from '../../server/src/workspace/paths';
import { SEAWALL } from '../support/cli';
import { project } from '../support/project';
import { check, UNBOUNDED } from './support';

const SOURCE = `import { http } from '@/client';
export const a = () => http.get('/größe/😀');
// seawall-ignore missing-timeout -- on purpose
export const b = () => http.get('/b');
`;
const FILES = {
  'tsconfig.json': '{\n"compilerOptions": { "paths": { "@/*": ["./*"] } }\n}\n',
  'seawall.json': '{\n"rules": { "missing-bulkhead": "off" }\n}\n',
  'client.ts':
    "import axios from 'axios';\nexport const http = axios.create({ baseURL: 'https://a.example.com' });\n",
  'a.ts': SOURCE,
};
const CLEAN = ['a.ts:2:24 missing-timeout warning', 'a.ts:2:24 missing-breaker information'];

test.each<[string, (text: string) => string | Uint8Array]>([
  ['as they are', (text) => text],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('files give the same findings: %s', (_, save) => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)]));
  expect(check(project(files).root)).toMatchObject({ all: CLEAN, stderr: '' });
});

test('spaces and non-ASCII in paths, and links that loop, change nothing', () => {
  const folder = 'my (new) prøject [1]';
  const { root } = project(
    Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`${folder}/${name}`, text])),
  );
  symlinkSync('.', `${root}/${folder}/loop`);
  symlinkSync('..', `${root}/${folder}/up`);
  symlinkSync('self.ts', `${root}/${folder}/self.ts`);
  expect(check(`${root}/${folder}`)).toMatchObject({ all: CLEAN, stderr: '' });
});

test('each file that cannot be reviewed gets a note, and the rest is reviewed in a 768 MB heap', () => {
  const { root } = project({
    'broken/tsconfig.json': '{ "compilerOptions": ',
    'broken/a.ts': UNBOUNDED,
    'extends/tsconfig.json': '{ "extends": "@acme/tsconfig" }',
    'extends/a.ts': UNBOUNDED,
    'video.ts': Uint8Array.from({ length: 9000 }, (_, index) => index % 256),
    'huge.ts': UNBOUNDED.repeat(500_000),
    'deep.ts': `fetch(${'['.repeat(50_000)}${']'.repeat(50_000)});`,
    'long.ts': `fetch('a'${" + 'a'\n".repeat(50_000)});`,
  });
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=768', SEAWALL, 'check'],
    {
      cwd: root,
      encoding: 'utf8',
    },
  );
  expect([status, stdout.match(/^\S+(?= warning missing)/gm)]).toEqual([
    1,
    ['broken/a.ts:1:27', 'extends/a.ts:1:27'],
  ]);
  expect(stderr.match(/^note: .*/gm)).toEqual([
    expect.stringMatching(/broken\/tsconfig\.json .*valid/),
    expect.stringMatching(/deep\.ts .*limit of 500 levels/),
    expect.stringMatching(/extends\/tsconfig\.json .*@acme\/tsconfig/),
    expect.stringMatching(/huge\.ts .*limit of 2 MB/),
    expect.stringMatching(/long\.ts .*limit of 500 levels/),
    expect.stringMatching(/video\.ts .*binary/),
  ]);
});

test('Windows paths have one spelling', () => {
  const file = normalisePath('c:\\work\\shop\\src\\a.ts', path.win32);
  expect(file).toBe('C:/work/shop/src/a.ts');
  expect(relativePath('C:/work/shop/lib', file)).toBe('../src/a.ts');
  expect(foldersUpFrom('C:/work/shop')).toEqual(['C:/work/shop', 'C:/work', 'C:/']);
});
