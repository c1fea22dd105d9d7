import { sampleMs } from '../latency';
import type { RouteSeries } from '../results';
import type { Fault, Route, Service } from '../scenario';
import type { Clock } from './clock';
import { type Handler, isFailure, type Outcome } from './handler';
import type { Pool } from './pool';
import type { Random } from './random';
import { Request } from './request';

/** One instance of a route's service. */
export interface Instance extends Pick<Service, 'queueMs' | 'keepsAbandoned'> {
  pool: Pool;
  calls: Handler[];
}

interface Surroundings {
  seconds: number;
  patienceMs: number;
  faults: Fault[];
  faultRandom: Random;
  latencyRandom: Random;
  nextInstance: () => Instance;
}

/** Serves a route's requests and counts how each one ends, as its caller sees it. */
export class RouteServer {
  readonly series: RouteSeries;

  constructor(
    readonly clock: Clock,
    readonly route: Route,
    private readonly around: Surroundings,
  ) {
    const zeros = (): number[] => new Array<number>(around.seconds).fill(0);
    const waitsMs = zeros().map((): number[] => []);
    this.series = {
      arrived: zeros(),
      ok: zeros(),
      late: zeros(),
      degraded: zeros(),
      declined: zeros(),
      failed: zeros(),
      waitsMs,
    };
  }

  readonly handle: Handler = (caller, answer) => {
    const { latencyRandom, nextInstance } = this.around;
    const fault = this.strikingFault();
    // Drawn on arrival, so that a request has the same latency however long it queues.
    const workMs = sampleMs(fault?.workMs ?? (fault?.down ? 0 : this.route.workMs), latencyRandom);
    increment(this.series.arrived, Math.floor(this.clock.now / 1000));
    new Request(this, nextInstance(), fault, workMs, answer).arrive(caller);
  };

  count(arrivedAt: number, outcome: Outcome): void {
    const { ok, degraded, declined, failed, waitsMs } = this.series;
    const second = Math.floor(arrivedAt / 1000);
    increment(
      outcome === 'ok' ? ok : isFailure(outcome) ? failed : outcome === 'degraded' ? degraded : declined,
      second,
    );
    if (outcome === 'ok' && this.clock.now - arrivedAt > this.around.patienceMs)
      increment(this.series.late, second);
    waitsMs[second]?.push(this.clock.now - arrivedAt);
  }

  private strikingFault(): Fault | undefined {
    const { clock } = this;
    const { faults, faultRandom } = this.around;
    return faults.find(
      ({ fromMs, toMs = Infinity, share }) =>
        clock.now >= fromMs && clock.now < toMs && (share === 1 || faultRandom() < share),
    );
  }
}

/** Calls that are made after the last second, while requests drain, are not reported. */
function increment(counts: number[], second: number): void {
  const count = counts[second];
  if (count !== undefined) counts[second] = count + 1;
}
