import type { BreakerState } from '../results';
import type { BreakerSettings } from '../scenario';
import type { Clock } from './clock';
import { FailureWindow } from './failure-window';
import { type Answer, type Caller, type Handler, isFailure, type Outcome } from './handler';
import { type Random, withJitter } from './random';

export class Breaker {
  private state: BreakerState = 'closed';
  /** Counts changes of state, so that the result of a call from an earlier one is ignored. */
  private era = 0;
  private window: FailureWindow;
  private probeAt = 0;
  private probing = false;
  private probesPassed = 0;
  private readonly waiters: (() => void)[] = [];

  constructor(
    private readonly settings: BreakerSettings,
    private readonly clock: Clock,
    private readonly random: Random,
    private readonly onChange: (state: BreakerState) => void,
  ) {
    this.window = new FailureWindow(clock, settings);
  }

  run(inner: Handler, caller: Caller, answer: Answer): void {
    if (this.state === 'open' && this.clock.now >= this.probeAt) this.enter('half-open');
    if (this.probing && this.settings.whileProbing === 'wait') {
      this.waiters.push(() => caller.hasLeft || this.run(inner, caller, answer));
      return;
    }
    if (this.state === 'open' || this.probing) return answer('rejected');
    const { era } = this;
    if (this.state === 'half-open') this.probing = true;
    else this.window.started();
    inner(caller, (outcome) => {
      if (era === this.era) this.record(this.countsAsFailure(outcome));
      answer(outcome);
    });
  }

  private countsAsFailure(outcome: Outcome): boolean {
    if (outcome === 'declined') return this.settings.countsClientErrors ?? false;
    return outcome === 'error' ? !this.settings.ignoresServerErrors : isFailure(outcome);
  }

  private record(failed: boolean): void {
    if (this.state === 'closed') {
      this.window.finished(failed);
      if (this.window.isTripped) this.enter('open');
      return;
    }
    this.probing = false;
    if (failed) this.enter('open');
    else if (++this.probesPassed >= this.settings.probes) this.enter('closed');
    for (const waiter of this.waiters.splice(0)) this.clock.after(0, waiter);
  }

  private enter(state: BreakerState): void {
    const { openMs, jitter } = this.settings;
    this.state = state;
    this.era++;
    this.probesPassed = 0;
    if (state === 'open') this.probeAt = this.clock.now + withJitter(openMs, jitter, this.random);
    if (state === 'closed') this.window = new FailureWindow(this.clock, this.settings);
    this.onChange(state);
  }
}
