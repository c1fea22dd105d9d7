import path from 'node:path';
import { readCascade } from '../server/src/cli/simulate-input';
import type { Scenario } from '../simulation/scenario';
import { simulate } from '../simulation/simulate';
import { defaultSlowMs, faultsOf, usualPhases } from '../simulation/study/outage';
import { median, ratioOf, type Figure } from './measure';

const CHECKOUT_CALL = path.resolve(__dirname, '../examples/gatepass/booking/payments-client.ts:10');
const RUNS = 21;

/** Times what the page runs by default: Gatepass's checkout, as written, with payments slow. */
export function measureSimulation(): Figure[] {
  const cascade = readCascade(CHECKOUT_CALL, {});
  const lasting = (durationMs: number): Scenario => ({
    ...cascade.scenario,
    durationMs,
    faults: faultsOf(cascade, usualPhases('slow', durationMs), defaultSlowMs(cascade)),
  });
  const { durationMs } = cascade.scenario;
  const cpuMs = medianCpuMs(lasting(durationMs));
  return [
    { ...ratioOf('simulated time / CPU time', durationMs, cpuMs, 'ms'), goal: { atLeast: 2000 } },
    ratioOf(
      'a simulation ten times as long / the default',
      medianCpuMs(lasting(10 * durationMs)),
      cpuMs,
      'ms',
      12,
    ),
    ratioOf(
      'a simulation 90 times as long / 30 times as long',
      medianCpuMs(lasting(90 * durationMs)),
      medianCpuMs(lasting(30 * durationMs)),
      'ms',
      3.6,
    ),
  ];
}

function medianCpuMs(scenario: Scenario): number {
  const times = Array.from({ length: RUNS }, () => {
    const before = process.cpuUsage();
    simulate(scenario);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return median(times);
}
