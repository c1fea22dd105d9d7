import { expect, test } from 'vitest';
import { seawall } from '../support/cli';
import { languageClient } from '../support/language-client';
import { project } from '../support/project';

const DB = `import { Pool } from 'pg';
export const pool = new Pool({ connectionString: process.env.DATABASE_URL, max: 20 });
export const find = () => pool.query('select 1');
`;
const FILES = {
  'db.ts': DB,
  'mail.ts': `import { Queue, Worker } from 'bullmq';
const queue = new Queue('mail', { connection: { commandTimeout: 2000 } });
export const send = async () => await queue.add('send', {});
new Worker('mail', async () => {}, { concurrency: 8 });
`,
};

test('calls and check list each client with its pool and waits, and no blind spot', () => {
  const { root } = project(FILES);
  const { dependencies, blindSpots } = JSON.parse(seawall(root, 'calls', '--format', 'json').stdout);
  expect(blindSpots).toEqual([]);
  expect(dependencies).toMatchObject([
    {
      name: 'PostgreSQL',
      kind: 'store',
      calls: [],
      clients: [
        {
          file: 'db.ts',
          line: 2,
          library: 'pg',
          pool: { state: 'set', size: 20, setAt: { file: 'db.ts', line: 2 } },
          waits: { pool: { state: 'none' } },
          pileUp: { state: 'unbounded' },
        },
      ],
    },
    {
      name: 'BullMQ (mail)',
      kind: 'queue',
      clients: [
        { line: 2, waits: { command: { state: 'set', ms: 2000 } }, pileUp: { state: 'bounded' } },
        { line: 4, concurrency: { state: 'set', size: 8 }, pileUp: { state: 'exempt' } },
      ],
    },
  ]);
  const text = seawall(root, 'calls').stdout;
  expect(text).toMatch(/PostgreSQL \(store, 1 client\)\n.*\n.*\n +Pool +20 connections, at db\.ts:2/);
  expect(text).toContain('3 clients of stores, queues and sockets.');
  const { stdout, status } = seawall(root, 'check');
  expect(stdout).toMatch(/^PostgreSQL +1 +0\/1 +pool 20 · wait unlimited$/m);
  expect(status).toBe(1);
});

test('the hover and the side bar show them', async () => {
  const client = await languageClient(project(FILES).root);
  await client.type('db.ts', DB);
  const hoverAt = (character: number) =>
    client.request('textDocument/hover', {
      textDocument: { uri: client.uri('db.ts') },
      position: { line: 1, character },
    });
  const { contents }: any = await hoverAt(25);
  expect(contents.value).toContain('a client of **PostgreSQL**');
  expect(contents.value).toContain('- Wait for the pool: no limit');
  expect(await hoverAt(35)).toBeNull();
  expect(await client.request('seawall/dependencies', {})).toMatchObject([
    { name: 'PostgreSQL', clients: [{ bounded: 'absent', summary: 'pool 20 · wait unlimited' }] },
    { name: 'BullMQ (mail)', clients: [{ bounded: 'present' }, { bounded: 'not-needed' }] },
  ]);
});

test('check says why a client needs no bound', () => {
  const { root } = project({
    'jobs.ts': `import Redis from 'ioredis';
const jobs = new Redis();
export const take = () => jobs.brpop('jobs', 0);`,
  });
  expect(seawall(root, 'check').stdout).toMatch(/not needed +wait unlimited · it sends blocking commands/);
});

test('a plain fix names the rule whose fixes it leaves', () => {
  const { root } = project(FILES);
  const hint = '`seawall fix --rule unbounded-client` can fix up to 1 more.';
  expect(seawall(root, 'fix', '--dry-run').stderr).toContain(hint);
  expect(seawall(root, 'fix', '--dry-run', '--rule', 'unbounded-client').stderr).not.toContain(hint);
});
