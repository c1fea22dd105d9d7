import path from 'node:path';
import { readCascade } from '../server/src/cli/simulate-input';
import type { Scenario } from '../simulation/scenario';
import { simulate } from '../simulation/simulate';
import { defaultSlowMs, faultsOf, usualPhases } from '../simulation/study/outage';

const CHECKOUT_CALL = path.resolve(__dirname, '../examples/gatepass/booking/payments-client.ts:10');
const RUNS = 21;

export interface SimulationSpeed {
  /** Simulated time over CPU time. The goal is 2,000 or more. */
  timesRealTime: number;
  cpuMs: number;
  /** The cost of a run that is ten times as long, as a multiple. Near 10 if time grows in step with requests. */
  costOfTenfoldRun: number;
}

/** Times what the page runs by default: Gatepass's checkout, as written, with payments slow. */
export function measureSimulation(): SimulationSpeed {
  const cascade = readCascade(CHECKOUT_CALL, undefined);
  const lasting = (durationMs: number): Scenario => ({
    ...cascade.scenario,
    durationMs,
    faults: faultsOf(cascade, usualPhases('slow', durationMs), defaultSlowMs(cascade)),
  });
  const { durationMs } = cascade.scenario;
  const cpuMs = medianCpuMs(lasting(durationMs));
  return {
    timesRealTime: durationMs / cpuMs,
    cpuMs,
    costOfTenfoldRun: medianCpuMs(lasting(10 * durationMs)) / cpuMs,
  };
}

function medianCpuMs(scenario: Scenario): number {
  const times = Array.from({ length: RUNS }, () => {
    const before = process.cpuUsage();
    simulate(scenario);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return times.sort((a, b) => a - b)[RUNS >> 1] ?? NaN;
}

if (require.main === module) console.log(measureSimulation());
