import { expect, test } from 'vitest';
import { fixable } from '../../fixes/support/fixing';
import { MODULES } from '../fixes/running';
import { POSTGRES_USER } from './support/real-servers';
import { proxies } from './support/servers';
import { watch } from './support/watch';

const proxyTo = proxies();

/** Each has a pool of two, and gives a connection back only after a query that succeeds. */
const LEAKS = {
  pg: `import pg from 'pg';
const pool = new pg.Pool({ connectionString: 'URL', max: 2 });
export async function divide(by: number) {
  const client = await pool.connect();
  const { rows } = await client.query('select 6 / $1::int as share', [by]);
  client.release();
  return rows[0].share;
}`,
  postgres: `import postgres from 'postgres';
const sql = postgres('URL', { max: 2 });
export async function divide(by: number) {
  const reserved = await sql.reserve();
  const rows = await reserved\`select 6 / \${by}::int as share\`;
  reserved.release();
  return rows[0]?.share;
}`,
  typeorm: `import { DataSource } from 'typeorm';
const source = new DataSource({ type: 'postgres', url: 'URL', poolSize: 2 });
await source.initialize();
export async function divide(by: number) {
  const runner = source.createQueryRunner();
  const rows = await runner.query('select 6 / $1::int as share', [by]);
  await runner.release();
  return rows[0].share;
}`,
};

test('failing queries drain a real pool before the fix, and not after it', async () => {
  const url = `postgres://${POSTGRES_USER}@127.0.0.1:${(await proxyTo('postgres')).port}/postgres`;
  const names = Object.keys(LEAKS);
  const files = Object.entries(LEAKS).map(([name, code]) => [`${name}.ts`, `${code.replace('URL', url)}\n`]);
  const made = fixable(Object.fromEntries(files), MODULES);
  expect(made.fix(['unreleased-connection'])).toMatchObject({ fixed: names.length, skipped: [] });
  for (const [file, code] of files) made.write(`before-${file}`, code!);

  const afterFailures = async (file: string, patience: number) => {
    const { divide } = await import(`${made.root}/${file}.ts`);
    expect(await divide(2), file).toBe(3);
    for (let count = 0; count < 2; count++) await expect(divide(0), file).rejects.toThrow('division by zero');
    return (await watch(divide(3), patience)).state;
  };
  await Promise.all(
    names.map(async (name) => {
      expect(await afterFailures(name, 30_000), name).toBe('answered');
      expect(await afterFailures(`before-${name}`, 3_000), name).toBe('waiting');
    }),
  );
});
