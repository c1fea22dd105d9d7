import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gatepassTraffic, withGatepass } from '../scripts/gatepass';
import type { DrillReport } from '../server/src/drill/report';
import { type Figure, SEAWALL } from './measure';

interface Case {
  what: string;
  flags: string;
  checkoutsPerSecond?: number;
  /** The rule whose fixes are applied, with the p99 that seawall.json then gives each dependency. */
  fix?: { rule: string; p99Ms: number };
  route: string;
}

const [BROWSING, CHECKOUT] = ['GET /events', 'POST /checkouts'];

/** Each is on the edge of an outage, where a model that only knows all or nothing would be wrong. */
const CASES: Case[] = [
  { what: 'as written', flags: '--seconds 6', route: BROWSING },
  { what: 'as written, 3 checkouts a second', flags: '--seconds 12', checkoutsPerSecond: 3, route: BROWSING },
  { what: 'as written', flags: '--fault slow --delay 1500', route: BROWSING },
  { what: 'as written', flags: '--fault slow --delay 1300', route: CHECKOUT },
  { what: 'as written', flags: '--fault slow --delay 3000', route: BROWSING },
  {
    what: 'timeouts of 2 s',
    flags: '--fault hang',
    fix: { rule: 'missing-timeout', p99Ms: 1000 },
    route: BROWSING,
  },
  {
    what: 'policies of 2 s',
    flags: '--fault slow --delay 1200',
    fix: { rule: 'missing-breaker', p99Ms: 1000 },
    route: CHECKOUT,
  },
  {
    what: 'policies of 2 s, 20 checkouts a second',
    flags: '--fault slow --delay 1000',
    checkoutsPerSecond: 20,
    fix: { rule: 'missing-breaker', p99Ms: 1000 },
    route: CHECKOUT,
  },
];

function drill(cwd: string, port: number, { flags, fix, checkoutsPerSecond }: Case): DrillReport {
  const seawall = (...args: string[]): string => {
    const env = { ...process.env, PORT: String(port) };
    const { status, stdout, stderr } = spawnSync(process.execPath, [SEAWALL, ...args], {
      cwd,
      env,
      encoding: 'utf8',
    });
    if (status === null || status > 1) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
    return stdout;
  };
  if (fix) {
    const file = path.join(cwd, 'seawall.json');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(/"p99Ms": \d+/g, `"p99Ms": ${fix.p99Ms}`));
    seawall('fix', '--rule', fix.rule);
  }
  const traffic = gatepassTraffic(port, checkoutsPerSecond);
  return JSON.parse(
    seawall('drill', 'bank', '--format', 'json', ...flags.split(' '), ...traffic, '--', 'npm', 'start'),
  ) as DrillReport;
}

/** How far the simulation is from the running Gatepass, in points of success during the fault. */
export async function measurePredictions(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const each of CASES) {
    const { routes } = await withGatepass((folder, port) => drill(folder, port, each));
    const { during = { ok: 0, arrived: 0 }, predicted } = routes[each.route] ?? {};
    const [measured, expected] = [(100 * during.ok) / during.arrived, 100 * (predicted?.during ?? NaN)];
    figures.push({
      what: `${each.route}, ${each.what}, ${each.flags}`,
      ratio: Math.abs(measured - expected),
      from: `predicted ${expected.toFixed(0)}%, measured ${measured.toFixed(0)}% of ${during.arrived}`,
      goal: { atMost: 10 },
    });
  }
  return figures;
}
