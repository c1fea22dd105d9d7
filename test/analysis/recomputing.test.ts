import { expect, test } from 'vitest';
import { factStoreOf } from '../../server/src/facts/index-of';
import { project } from '../support/project';

const feature = (name: string) => ({
  [`${name}/client.ts`]: `import axios from 'axios';\nexport const ${name}Client = axios.create({ baseURL: 'https://${name}.example.com' });`,
  [`${name}/load.ts`]: `import { ${name}Client } from './client';\nexport const ${name}Load = () => ${name}Client.get('/');`,
});

const FILES = {
  ...feature('stock'),
  ...feature('price'),
  'later.ts': `import { api } from './not-yet';\nexport const later = () => api.get('/');`,
  'format.ts': `export const pad = (text: string) => text.padStart(8);`,
};

function reviewed() {
  const made = project(FILES);
  const { workspace, analysis } = made.reviewer;
  /** Reviews every file after a change, and tells what that took. */
  const after = (change: () => void) => {
    const before = { files: factStoreOf(workspace).filesRead, answers: analysis.computed.answers };
    const kept = new Map(analysis.inventories);
    change();
    workspace.sourceFiles().forEach((file) => made.reviewer.review(file));
    return {
      filesRead: factStoreOf(workspace).filesRead - before.files,
      answers: analysis.computed.answers - before.answers,
      inventories: [...analysis.inventories]
        .filter(([file, inventory]) => kept.get(file) !== inventory)
        .map(([file]) => file.slice(made.root.length + 1))
        .sort(),
    };
  };
  const edit = (name: string, text: string) =>
    after(() => workspace.setUnsaved(`${made.root}/${name}`, text));
  return { ...made, cold: after(() => undefined), after, edit };
}

test('an edit of code that reaches no client recomputes nothing', () => {
  const { cold, edit } = reviewed();
  expect(cold).toMatchObject({ filesRead: 6, inventories: Object.keys(FILES).sort() });
  expect(edit('format.ts', `// A comment.\n${FILES['format.ts']}\nexport const more = 1;`)).toEqual({
    filesRead: 1,
    answers: 0,
    inventories: [],
  });
});

test('an edit of a client recomputes its users, and no other feature', () => {
  const { cold, edit, findings } = reviewed();
  const work = edit('stock/client.ts', FILES['stock/client.ts']!.replace('{ base', '{ timeout: 500, base'));
  expect(work).toMatchObject({ filesRead: 1, inventories: ['stock/client.ts', 'stock/load.ts'] });
  expect(work.answers).toBeGreaterThan(0);
  expect(work.answers).toBeLessThanOrEqual(cold.answers / 2);
  const lacksTimeout = (name: string) => findings(name).some(({ rule }) => rule === 'missing-timeout');
  expect(['stock/load.ts', 'price/load.ts'].map(lacksTimeout)).toEqual([false, true]);
});

test('a new file recomputes what had failed to import it, and nothing else', () => {
  const { root, reviewer, write, after, calls } = reviewed();
  expect(calls('later.ts')).toEqual([]);
  const work = after(() => {
    write('not-yet.ts', `import axios from 'axios';\nexport const api = axios.create();`);
    reviewer.workspace.changedOnDisk([`${root}/not-yet.ts`]);
  });
  expect(work).toMatchObject({ filesRead: 1, inventories: ['later.ts', 'not-yet.ts'] });
  expect(calls('later.ts')).toHaveLength(1);
});

test('a new caller recomputes the call that it leads to', () => {
  const { edit, calls } = reviewed();
  const route = `import express from 'express';\nimport { stockLoad } from './stock/load';\nexpress().get('/stock', () => stockLoad());`;
  expect(edit('format.ts', route).inventories).toEqual(['format.ts', 'stock/load.ts']);
  expect(calls('stock/load.ts')[0]!.paths.map(({ entry }) => entry?.name)).toEqual(['GET /stock']);
});
