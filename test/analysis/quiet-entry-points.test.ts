import { expect, test } from 'vitest';
import { carriesTraffic } from '../../server/src/analysis/entry-points/traffic';
import { project } from '../support/project';
import { filesIn } from './check';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

function pathsToWork(text: string, others = {}) {
  const { calls } = project({
    ...filesIn(`${text}\nimport { work } from './work';`),
    ...others,
    'work.ts': "export const work = () => fetch('https://a.example.com');",
  });
  return calls('work.ts')[0]!.paths;
}

const decorated = (decorator: string) =>
  `import { Cron, CronExpression, Interval, Timeout } from '@nestjs/schedule';
export class Tasks { @${decorator} run() { return work(); } }`;

test.each([
  ['setInterval(work, 24 * 3600 * 1000);', 24 * HOUR],
  ['setInterval(work, Number(process.env.EVERY ?? 5000));', 5000],
  ['setInterval(work, process.env.FAST ? 1000 : 600_000);', 1000],
  ['setInterval(work, Number(process.env.EVERY));', undefined],
  [decorated("Interval('sync', 90_000)"), 90_000],
  [decorated('Cron(CronExpression.EVERY_30_SECONDS)'), 30_000],
  [decorated('Cron(CronExpression.EVERY_MINUTE)'), MINUTE],
  [decorated('Cron(CronExpression.EVERY_2ND_HOUR)'), 2 * HOUR],
  [decorated('Cron(CronExpression.MONDAY_TO_FRIDAY_AT_1AM)'), 24 * HOUR],
  [decorated("Cron('0,1 4 * * *')"), MINUTE],
  [decorated("Cron('*/25 * * * *')"), 10 * MINUTE],
  [decorated("Cron('0/10 * * * * *')"), 10_000],
  [decorated("Cron('99 * * * *')"), undefined],
  ["require('node-cron').schedule('@hourly', work);", HOUR],
  ["require('node-schedule').scheduleJob('report', '0 9 * * MON', work);", 7 * 24 * HOUR],
  ["import { CronJob } from 'cron';\nCronJob.from({ cronTime: '0 */2 * * *', onTick: work });", 2 * HOUR],
])('the period of %s is %s', (text, everyMs) => {
  const paths = pathsToWork(text);
  expect(paths.map(({ entry }) => [entry?.kind, entry?.everyMs])).toEqual([['schedule', everyMs]]);
  expect(paths.some(carriesTraffic)).toBe(everyMs !== undefined && everyMs <= MINUTE);
});

test.each([
  [
    "import { program } from 'commander';\nprogram.command('db').command('load <file>').action(work);",
    'command db load',
  ],
  ["import cac from 'cac';\ncac().command('sync [to]').option('-f').action(() => work());", 'command sync'],
  ["require('yargs').command('sync <to>', 'Syncs', () => {}, () => work()).parse();", 'command sync'],
  ["export default { command: 'sync', handler: () => work() };", 'command sync'],
  ["export const command = 'sync';\nexport const handler = () => work();", 'command sync'],
  [
    "import { Command } from '@oclif/core';\nclass Base extends Command {}\nexport class Sync extends Base { run() { return work(); } }",
    'command Sync',
  ],
  [
    "import { Command } from 'clipanion';\nexport class Sync extends Command { execute() { return work(); } }",
    'command Sync',
  ],
  [
    "import { Command, CommandRunner } from 'nest-commander';\n@Command({ name: 'sync' }) export class Sync extends CommandRunner { run() { return work(); } }",
    'command sync',
  ],
  ['#!/usr/bin/env node\nawait work();', 'command a'],
  ['#!/usr/bin/env node\nfunction start() { work(); app.listen(80); }\nstart();', 'start-up'],
  [decorated('Timeout(5000)'), 'start-up'],
  ["export const provider = { provide: 'A', useFactory: work };", 'start-up'],
  [
    "import { Orm } from 'orm';\nOrm.forRootAsync({ useFactory: async () => ({ url: await work() }) });",
    'start-up',
  ],
])('%s is %s, and carries no traffic', (text, name) => {
  const paths = pathsToWork(text);
  expect(paths.map(({ entry }) => entry?.name)).toEqual([name]);
  expect(paths.some(carriesTraffic)).toBe(false);
});

test("the source of a package's bin is a command", () => {
  const manifest = JSON.stringify({ name: 'tools', bin: { deploy: './dist/a.js' } });
  expect(pathsToWork('await work();', { 'package.json': manifest })[0]?.entry?.name).toBe('command deploy');
});

test('a function that a factory only returns is not start-up', () => {
  const paths = pathsToWork("export const provider = { provide: 'A', useFactory: () => () => work() };");
  expect(paths.map(({ entry }) => entry)).toEqual([undefined]);
});

test.each(['new Gateway(() => work())', 'mount({ verify: () => work() })'])(
  'a callback that start-up leaves with a library may carry traffic: %s',
  (code) => {
    const paths = pathsToWork(
      `import { Gateway, mount } from 'gateway';\nfunction main() { ${code}; }\nmain();`,
    );
    expect(paths.map(({ entry }) => entry)).toEqual([undefined]);
  },
);
