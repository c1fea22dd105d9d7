import { expect, test } from 'vitest';
import { riskMapOf } from '../../server/src/risks/risk-map-of';
import { project } from '../support/project';

function mapOf(source: string) {
  const { root, reviewer } = project({
    'package.json': '{}',
    'app.ts': `import express from 'express'; import axios from 'axios'; const app = express();\n${source}`,
  });
  const map = riskMapOf([{ file: `${root}/app.ts`, reviewer }]);
  const rows = map.dependencies.map(({ rank, name, waiting }) => [
    rank,
    name,
    waiting.map(({ route }) => map.routes[route].name).sort(),
  ]);
  return { map, rows, root };
}

test('dependencies behind one client share a rank, and each shows only its own routes', () => {
  const { map, rows, root } = mapOf(`const client = axios.create({});
    app.get('/a', () => client.get('https://tax.example.com/a'));
    app.get('/b', () => client.get('https://tax.example.com/b'));
    app.get('/c', () => client.get('https://mail.example.com/c'));`);
  expect(rows).toEqual([
    [1, 'tax.example.com', ['GET /a', 'GET /b']],
    [1, 'mail.example.com', ['GET /c']],
  ]);
  expect(map.dependencies.map(({ fixAt }) => fixAt?.line)).toEqual([2, 2]);
  expect(JSON.stringify(map)).not.toContain(root);
});

test('a dependency with no risk stays on the map, with its cascade and no fix', () => {
  const { map, rows } = mapOf(`app.get('/a', () => axios.get('https://tax.example.com/a'));
    app.get('/b', () =>
      // seawall-ignore missing-breaker, missing-bulkhead -- the mesh has both
      axios.get('https://mail.example.com/b', { signal: AbortSignal.timeout(500) }));`);
  expect(rows).toEqual([
    [1, 'tax.example.com', ['GET /a']],
    [undefined, 'mail.example.com', ['GET /b']],
  ]);
  expect(map.dependencies[1].commands).toEqual({
    cascade: expect.objectContaining({ text: 'seawall simulate app.ts:5:7 --format html > cascade.html' }),
  });
});

test('an edit above a call keeps the id by which the page remembers it', () => {
  const route = `app.get('/a', () => axios.get('https://tax.example.com/a'));`;
  expect(mapOf(`\n\n${route}`).map.dependencies[0].id).toBe(mapOf(route).map.dependencies[0].id);
});

test('the cascade starts from the route that holds the pool', () => {
  const { map } =
    mapOf(`import knex from 'knex'; const db = knex({ client: 'pg', acquireConnectionTimeout: 1000 });
    const tax = () => axios.get('https://tax.example.com/a');
    app.get('/a', () => tax());
    app.post('/orders', () => db.transaction(async () => { await tax(); }));
    app.get('/z', () => tax());`);
  expect(map.dependencies[0].commands.cascade?.text).toContain("--entry 'POST /orders'");
});
