import { expect, test } from 'vitest';
import { project } from '../support/project';

const widthIn = (body: string) =>
  project({
    'a.ts': `import { runAll } from 'tasks';
const one = (id: string) => fetch('https://a.example.com/' + id);
export async function all(ids: string[]): Promise<unknown> {
  ${body}
}`,
  })
    .calls('a.ts')
    .find(({ wrapper }) => !wrapper)!.width ?? Infinity;

test.for([
  ['return Promise.all(ids.reduce((list, id) => [...list, one(id)], []));', Infinity],
  ['return ids.reduce((last, id) => last.then(() => one(id)), Promise.resolve());', 1],
  ['return ids.reduce(async (last, id) => { await last; return one(id); }, Promise.resolve());', 1],
  [
    'const tasks = ids.map((id) => () => one(id)); return Promise.all(tasks.map((task) => task()));',
    Infinity,
  ],
  ['return runAll(ids.map((id) => { return () => one(id); }));', Infinity],
  ['const tasks = []; for (const id of ids) tasks.push(() => one(id)); return runAll(tasks);', Infinity],
  ["return ids[1] ? Promise.all([all(ids.slice(0, 1)), all(ids.slice(1))]) : one('a');", Infinity],
  ["await one('a'); return ids[1] && all(ids.slice(1));", 1],
  ["return Promise.all([one('a'), one('b'), one('c')]);", 3],
  ["return [await one('a'), await one('b')];", 1],
] as const)('%s has %d calls in flight', ([body, width]) => {
  expect(widthIn(body)).toBe(width);
});
