import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupRoutes } from '../../server/src/risks/risk-map-groups';

/** What does not start with `/` is a kind of entry point, and its file. */
function groups(...names: string[]) {
  const entry = (name: string): any =>
    name.startsWith('/')
      ? { kind: 'route', path: name, at: { file: '/app.ts' } }
      : { kind: name.split(' ')[0], at: { file: name.split(' ')[1] } };
  return groupRoutes(names.map((name, index) => ({ index, entry: entry(name) })));
}
const sizes = (...names: string[]) =>
  groups(...names).map(({ label, routes }) => `${label} ${routes.length}`);
const many = (prefix: string, length: number) => Array.from({ length }, (_, index) => `${prefix}/${index}`);

test('a prefix that nearly all routes have is passed over', () => {
  expect(sizes(...many('/api/v1/users', 4), ...many('/api/v1/orders', 5), '/robots.txt')).toEqual([
    '/api/v1/orders 5',
    '/api/v1/users 4',
    'Other routes 1',
  ]);
});

test('a large group is split, but never at a parameter', () => {
  const admin = [...many('/admin/users', 40), ...many('/admin/teams', 40), '/admin/about', '/admin'];
  expect(sizes(...admin, ...many('/orders/:id', 70))).toEqual([
    '/admin 2',
    '/admin/teams 40',
    '/admin/users 40',
    '/orders 70',
  ]);
});

test('other entry points are grouped by kind', () => {
  expect(sizes('job', 'schedule', 'job', 'route')).toEqual(['Jobs 2', 'Other routes 1', 'Schedules 1']);
});

test('many routes with no path are grouped by file', () => {
  const resolvers = (file: string, length: number) => Array.from({ length }, () => `route /src/${file}`);
  expect(
    sizes(...resolvers('user/index.ts', 40), ...resolvers('team.ts', 30), ...resolvers('one.ts', 1)),
  ).toEqual(['Other routes 1', 'Routes in team.ts 30', 'Routes in user/index.ts 40']);
});

test('every entry point is in one group, and no two groups have one label', () => {
  const path = fc
    .array(fc.constantFrom('api', 'a', 'b', ':id'), { maxLength: 4 })
    .map((parts) => `/${parts.join('/')}`);
  fc.assert(
    fc.property(fc.array(path, { maxLength: 150, size: 'max' }), (paths) => {
      const found = groups(...paths);
      expect(found.flatMap(({ routes }) => routes).sort((a, b) => a - b)).toEqual([...paths.keys()]);
      expect(new Set(found.map(({ label }) => label)).size).toBe(found.length);
    }),
    { seed: 1 },
  );
});
