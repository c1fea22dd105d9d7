import { expect, test } from 'vitest';
import { checkEach } from '../analysis/check';
import { project } from '../support/project';

const PG = `
import { Pool } from 'pg';
const pool = new Pool({ connectionTimeoutMillis: 1000 });`;

/** `// leaks` stands for the rule's marker, and `// fine` for a near miss. */
const marked = (projects: Record<string, string>) =>
  checkEach(
    Object.fromEntries(
      Object.entries(projects).map(([name, text]) => [
        name,
        text
          .replaceAll('// leaks', '// expect: unreleased-connection')
          .replaceAll('// fine', '// clean: unreleased-connection'),
      ]),
    ),
  );

marked({
  'paths that pass the release by': `${PG}
export async function rejects() {
  const client = await pool.connect(); // leaks
  const { rows } = await client.query('select 1');
  client.release();
  return rows;
}
export async function returnsEarly(id?: string) {
  const client = await pool.connect(); // leaks
  if (!id) return;
  try { await client.query('select 1'); } finally { client.release(); }
}
export async function swallows() {
  try {
    const client = await pool.connect(); // leaks
    await client.query('select 1');
    client.release();
  } catch (error) { console.error(error); }
}
export async function forgetsInCatch() {
  const client = await pool.connect(); // leaks
  try { await client.query('select 1'); client.release(); } catch (error) { console.error(error); }
}
export async function releasesOnlyInCatch() {
  const client = await pool.connect(); // leaks
  try { return await client.query('select 1'); } catch (error) { client.release(); throw error; }
}
export async function skips(ids: string[]) {
  for (const id of ids) {
    const client = await pool.connect(); // leaks
    if (id === '') continue;
    try { await client.query('select 1'); } finally { client.release(); }
  }
}
export async function waitsBeforeTry(load: () => Promise<string>) {
  const client = await pool.connect(); // leaks
  const id = await load();
  try { await client.query('select $1', [id]); } finally { client.release(); }
}
export async function failsInFinally() {
  const client = await pool.connect(); // leaks
  try { await client.query('select 1'); } finally { await client.query('reset role'); client.release(); }
}
export async function throwsInSwitch(kind: string) {
  const client = await pool.connect(); // leaks
  switch (kind) { case 'a': break; default: throw new Error(kind); }
  try { await client.query('select 1'); } finally { client.release(); }
}
export const chained = () => pool.connect().then((client) => client.query('select 1')); // leaks
export const calledBack = () => pool.connect((error, client) => client.query('select 1')); // leaks`,

  'every path releases': `${PG}
export async function inFinally() {
  let client;
  try {
    client = await pool.connect(); // fine
    return await client.query('select 1');
  } finally { if (client) client.release(); }
}
export async function optional() {
  let client = null;
  try { client = await pool.connect(); await client.query('select 1'); } finally { client?.release(); client = null; } // fine
}
export async function inBoth() {
  const client = await pool.connect(); // fine
  await client.query('BEGIN');
  try {
    await client.query('insert into a values (1)');
    await client.query('COMMIT');
    client.release();
  } catch (error) {
    await client.query('ROLLBACK');
    client.release(true);
    throw error;
  }
}
export async function afterCatch() {
  const client = await pool.connect(); // fine
  try { await client.query('select 1'); } catch (error) { console.error(error); }
  await client.query('select 2').catch(() => undefined);
  await new Promise((resolve) => setTimeout(resolve, 1));
  client.release();
}
export async function flagged() {
  const client = await pool.connect(); // fine
  let released = false;
  try { await client.query('select 1'); client.release(); released = true; } finally { if (!released) client.release(); }
}
export async function guarded(id?: string) {
  const client = await pool.connect(); // fine
  if (!client) throw new Error('none');
  if (!id) { client.release(); return; }
  try { for (;;) { if (await client.query('select 1')) break; } } finally { client.release(); }
}
export async function exits() {
  const client = await pool.connect(); // fine
  try { await client.query('select 1'); client.release(); } catch { process.exit(1); }
}
export const calledBack = () => pool.connect((error, client, done) => client.query('select 1', () => done())); // fine
export const chained = () => pool.connect().then((client) => client.query('select 1').finally(() => client.release())); // fine`,

  'other code may release it': `${PG}
import { Client } from 'pg';
import { work } from './work';
let kept;
export async function returned() { const client = await pool.connect(); await client.query('select 1'); return client; } // fine
export async function stored(request) { const client = await pool.connect(); await client.query('select 1'); request.db = client; } // fine
export async function outer() { kept = await pool.connect(); await kept.query('select 1'); } // fine
export async function handed() { const client = await pool.connect(); await client.query('select 1'); await work(client); } // fine
export async function disposed() { await using client = await pool.connect(); await client.query('select 1'); } // fine
export async function listens() { const client = await pool.connect(); await client.query('LISTEN jobs'); } // fine
export async function locks() { const client = await pool.connect(); await client.query('select pg_advisory_lock(1)'); } // fine
export async function later(response) { const client = await pool.connect(); response.on('close', () => client.release()); await client.query('select 1'); } // fine
export async function bound() { const client = await pool.connect(); await client.query('select 1'); return client.release.bind(client); } // fine
export async function closes() { const client = await pool.connect(); await client.query('select 1'); await pool.end(); } // fine
export async function single(client: Client) { await client.connect(); await client.query('select 1'); } // fine
export async function namesake(socket) { const line = await socket.connect(); await line.query('select 1'); } // fine
async function check() { const client = await pool.connect(); await client.query('select 1'); client.release(); } // fine
await check();
// file: work.ts
export const work = async (client) => client.release();`,

  'a pool from another file, in CommonJS': `
// file: db.js
const mysql = require('mysql2/promise');
module.exports = mysql.createPool({ queueLimit: 100 });
// file: orders.js
const pool = require('./db');
exports.list = async () => {
  const connection = await pool.getConnection(); // leaks
  const [rows] = await connection.query('select 1');
  connection.release();
  return rows;
};
exports.count = async () => {
  const connection = await pool.getConnection(); // fine
  try { return await connection.query('select 1'); } finally { pool.releaseConnection(connection); }
};`,

  'query runners and reserved connections': `
import type { Sql } from 'postgres';
import { DataSource } from 'typeorm';
export class Orders {
  constructor(private readonly source: DataSource, private readonly sql: Sql) {}
  async usual() {
    const runner = this.source.createQueryRunner(); // fine
    await runner.connect();
    await runner.startTransaction();
    try { await runner.manager.save({}); await runner.commitTransaction(); }
    catch { await runner.rollbackTransaction(); }
    finally { await runner.release(); }
  }
  async notYetUsed(id?: string) {
    const runner = this.source.createQueryRunner(); // fine
    if (!id) return;
    try { await runner.query('select 1'); } finally { await runner.release(); }
  }
  async onlyCommits() {
    const runner = this.source.createQueryRunner(); // leaks
    await runner.startTransaction();
    try { await runner.manager.save({}); await runner.commitTransaction(); } catch { await runner.rollbackTransaction(); }
  }
  async reserves() {
    const reserved = await this.sql.reserve(); // leaks
    await reserved\`select 1\`;
    reserved.release();
  }
}`,

  'unmanaged transactions': `
import type { Knex } from 'knex';
import { Model, Sequelize } from 'sequelize';
class Seat extends Model {}
const own = { async save(options) { await options.transaction.commit(); } };
export async function returnsEarly(db: Sequelize) {
  const transaction = await db.transaction(); // leaks
  try {
    const seat = await Seat.findOne({ transaction });
    if (!seat) return;
    await transaction.commit();
  } catch { await transaction.rollback(); }
}
export async function ends(db: Sequelize) {
  const t = await db.transaction(); // fine
  try { await Seat.create({}, { transaction: t }); await t.commit(); } catch (error) { await t.rollback(); throw error; }
}
export async function handed(db: Sequelize) {
  const transaction = await db.transaction(); // fine
  await own.save({ transaction });
}
export async function noRollback(db: Knex) {
  const trx = await db.transaction(); // leaks
  await trx('seats').insert({});
  await db('log').insert({}).transacting(trx);
  await trx.commit();
}
export async function managed(db: Knex, work: () => Promise<string[]>) {
  const seats = await db.transaction(work); // fine
  await db.transaction(async (trx) => trx('seats').insert({})); // fine
  return seats.join();
}
export async function completed(db: Knex) {
  const trx = await db.transaction(); // fine
  try { await trx('seats').insert({}); await trx.commit(); } catch (error) { if (trx.isCompleted()) throw error; await trx.rollback(); }
}`,
});

test('the finding says how the connection is lost, and points there', () => {
  const code = `${PG}
export async function load() {
  const client = await pool.connect();
  await client.query('select 1');
  client.release();
}`;
  const [finding] = project({ 'a.ts': code }).findings('a.ts');
  expect(finding!.message).toContain('is not released when an await fails');
  expect(finding!.related.map(({ at }) => code.slice(at.start, at.end))).toEqual([
    "await client.query('select 1')",
  ]);
});
