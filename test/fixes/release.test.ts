import { expect, test } from 'vitest';
import { textAfter } from '../../server/src/fixes/fix';
import { fixesFor } from '../../server/src/fixes/fixes-for';
import { workOut } from '../../server/src/fixes/work-out';
import { project } from '../support/project';
import { beforeAndAfter } from './support/fixing';

const HEAD = `import type { Pool } from 'pg';\nimport type { DataSource } from 'typeorm';\n`;

function outcomeFor(code: string) {
  const { reviewer, review } = project({ 'a.ts': HEAD + code });
  const finding = review('a.ts').findings.find(({ rule }) => rule === 'unreleased-connection')!;
  const outcome = workOut(reviewer, fixesFor(reviewer, finding)[0]!);
  return 'withheld' in outcome ? outcome.withheld : textAfter(outcome.files[0]!).slice(HEAD.length);
}

test.each(
  Object.entries({
    'up to the release, leaving a template as it is': `
 export async function save(pool: Pool) {
   const client = await pool.connect(); // from the pool
-  // one row
-  await client.query(\`insert into seats
+  try {
+    // one row
+    await client.query(\`insert into seats
     values (1)\`);
-  client.release(); // done
+  } finally {
+    client.release(); // done
+  }
   await fetchNothing();
 }`,
    'to the end, where a result is used later': `
 export async function load(pool: Pool) {
   const client = await pool.connect();
-  const { rows } = await client.query('select 1');
-  client.release();
+  try {
+    const { rows } = await client.query('select 1');
 
-  return rows;
+    return rows;
+  } finally {
+    client.release();
+  }
 }`,
    'with a release of its own, where there was none': `
 export async function load(source: DataSource) {
   const runner = source.createQueryRunner();
-  return await runner.query('select 1');
+  try {
+    return await runner.query('select 1');
+  } finally {
+    await runner.release();
+  }
 }`,
  }),
)('the try reaches %s', (_, patch) => {
  const { before, after } = beforeAndAfter(patch);
  expect(outcomeFor(before)).toBe(after);
});

test.each([
  [`await client.query('BEGIN');\nawait client.query('COMMIT');\nclient.release();`, 'transaction open'],
  [`await client.query('set role tenant');\nclient.release();`, 'setting changed'],
  [`await client.query(text);\nclient.release();`, 'cannot be read'],
  [`return client.query('select 1');`, 'not awaited'],
  [`await client.query('select 1');\nif (text) client.release();`, 'inside a branch'],
  [`const a = await client.query('select 1');\nclient.release();\nawait send(a);`, 'for longer'],
])('it is withheld for %j', (body, reason) => {
  const code = `export async function run(pool: Pool, text: string) {\nconst client = await pool.connect();\n${body}\n}`;
  expect(outcomeFor(code)).toContain(reason);
});
