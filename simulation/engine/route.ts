import { sampleMs } from '../latency';
import type { RouteSeries } from '../results';
import type { Fault, Route } from '../scenario';
import type { Clock } from './clock';
import { type Answer, type Caller, type Handler, isFailure, newCaller, type Outcome } from './handler';
import type { Pool } from './pool';
import type { Random } from './random';

/** One instance of a route's service. */
export interface Instance {
  pool: Pool;
  calls: Handler[];
}

interface Surroundings {
  clock: Clock;
  seconds: number;
  faults: Fault[];
  faultRandom: Random;
  latencyRandom: Random;
  nextInstance: () => Instance;
}

/** Serves a route's requests and counts how each one ends, as its caller sees it. */
export class RouteServer {
  readonly series: RouteSeries;

  constructor(
    private readonly route: Route,
    private readonly around: Surroundings,
  ) {
    const zeros = (): number[] => new Array<number>(around.seconds).fill(0);
    const waitsMs = zeros().map((): number[] => []);
    this.series = {
      arrived: zeros(),
      ok: zeros(),
      degraded: zeros(),
      declined: zeros(),
      failed: zeros(),
      waitsMs,
    };
  }

  readonly handle: Handler = (caller, answer) => {
    const { clock, latencyRandom, nextInstance } = this.around;
    const end = this.count(caller, answer);
    const fault = this.strikingFault();
    // Drawn on arrival, so that a request has the same latency however long it queues.
    const workMs = sampleMs(fault?.workMs ?? (fault?.down ? 0 : this.route.workMs), latencyRandom);
    caller.onLeave = () => end('timeout');
    if (fault?.down) return clock.after(workMs, () => end('unreachable'));

    const instance = nextInstance();
    const { pool } = instance;
    if (pool.isFull) return clock.after(0, () => end('error'));
    const ticket = pool.acquire(() => {
      if (!fault?.hang) clock.after(workMs, () => this.afterWork(instance, fault?.status ?? 200, end));
    });
    if (!ticket.start) return;
    caller.onLeave = () => {
      pool.withdraw(ticket);
      end('timeout');
    };
  };

  private count(caller: Caller, answer: Answer): Answer {
    const { clock } = this.around;
    const arrivedAt = clock.now;
    const second = Math.floor(arrivedAt / 1000);
    increment(this.series.arrived, second);
    return (outcome) => {
      // Work that ends after its caller has left is wasted, and was counted then.
      if (caller.hasLeft && outcome !== 'timeout') return;
      const column =
        outcome === 'ok' || outcome === 'degraded' || outcome === 'declined' ? outcome : 'failed';
      increment(this.series[column], second);
      this.series.waitsMs[second]?.push(clock.now - arrivedAt);
      caller.onLeave = undefined;
      answer(outcome);
    };
  }

  private strikingFault(): Fault | undefined {
    const { clock, faults, faultRandom } = this.around;
    return faults.find(
      ({ fromMs, toMs = Infinity, share }) =>
        clock.now >= fromMs && clock.now < toMs && (share === 1 || faultRandom() < share),
    );
  }

  private afterWork({ pool, calls }: Instance, status: number, end: Answer): void {
    const releasesEarly = this.route.releasesSlotBeforeCalls;
    if (releasesEarly) pool.release();
    const finish = (outcome: Outcome): void => {
      if (!releasesEarly) pool.release();
      end(outcome);
    };
    if (status >= 400) return finish(status >= 500 ? 'error' : 'declined');
    const callFrom = (index: number, soFar: Outcome): void => {
      const call = calls[index];
      if (!call) return finish(soFar);
      call(newCaller(), (outcome) => {
        if (isFailure(outcome)) finish('error');
        else if (outcome === 'declined') finish(outcome);
        else callFrom(index + 1, outcome === 'ok' ? soFar : outcome);
      });
    };
    callFrom(0, 'ok');
  }
}

/** Calls that are made after the last second, while requests drain, are not reported. */
function increment(counts: number[], second: number): void {
  const count = counts[second];
  if (count !== undefined) counts[second] = count + 1;
}
