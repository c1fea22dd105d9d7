import type { Clock } from './clock';
import type { Answer, Caller, Handler, Outcome } from './handler';

export function withTimeout(inner: Handler, ms: number, clock: Clock): Handler {
  const waits = new Waits(clock);
  return (caller, answer) => {
    // Its order is taken before the call starts, so that a latency equal to the timeout is a timeout.
    const wait = new Wait(waits, clock.now + ms, clock.nextOrder(), answer);
    waits.add(wait);
    caller.waitsOn = wait;
    inner(wait, (outcome) => wait.settle(outcome));
  };
}

class Wait implements Caller {
  hasLeft = false;
  waitsOn: Caller['waitsOn'];
  isSettled = false;
  earlier?: Wait;
  later?: Wait;

  constructor(
    private readonly waits: Waits,
    readonly at: number,
    readonly order: number,
    private readonly answer: Answer,
  ) {}

  abandon(): void {
    if (this.isSettled) return;
    this.hasLeft = true;
    this.waitsOn?.abandon();
    this.settle('timeout');
  }

  settle(outcome: Outcome): void {
    if (this.isSettled) return;
    this.isSettled = true;
    this.waits.remove(this);
    this.answer(outcome);
  }
}

/**
 * Waits of one length expire in the order they began, so only the oldest needs a timer. Most end early,
 * and a timer each would fill the clock's heap with them for as long as the timeout lasts.
 */
class Waits {
  private oldest?: Wait;
  private newest?: Wait;
  private hasTimer = false;

  constructor(private readonly clock: Clock) {}

  add(wait: Wait): void {
    wait.earlier = this.newest;
    if (this.newest) this.newest.later = wait;
    else this.oldest = wait;
    this.newest = wait;
    this.watchOldest();
  }

  remove(wait: Wait): void {
    const { earlier, later } = wait;
    if (earlier) earlier.later = later;
    else this.oldest = later;
    if (later) later.earlier = earlier;
    else this.newest = earlier;
    wait.earlier = wait.later = undefined;
  }

  private watchOldest(): void {
    const { oldest } = this;
    if (this.hasTimer || !oldest) return;
    this.hasTimer = true;
    this.clock.set({ at: oldest.at, order: oldest.order, action: this.expire.bind(this, oldest) });
  }

  private expire(wait: Wait): void {
    wait.abandon();
    this.hasTimer = false;
    this.watchOldest();
  }
}
