import type { Fault } from '../scenario';
import { type Answer, type Caller, isFailure, newCaller, type Outcome } from './handler';
import type { Ticket } from './pool';
import type { Instance, RouteServer } from './route';

/** One request at one route: it queues, works, makes its calls in turn, and answers. */
export class Request implements Ticket {
  isQueued = false;
  previous: Ticket | undefined;
  next: Ticket | undefined;
  private readonly arrivedAt: number;
  private hasEnded = false;

  constructor(
    private readonly server: RouteServer,
    private readonly instance: Instance,
    private readonly fault: Fault | undefined,
    private readonly workMs: number,
    private readonly answer: Answer,
  ) {
    this.arrivedAt = server.clock.now;
  }

  arrive(caller: Caller): void {
    const { clock } = this.server;
    caller.waitsOn = this;
    if (this.fault?.down) clock.after(this.workMs, () => this.end('unreachable'));
    else if (this.instance.pool.isFull) clock.after(0, () => this.end('error'));
    else this.instance.pool.acquire(this);
    if (this.isQueued && this.instance.queueMs)
      clock.after(this.instance.queueMs, () => this.giveUpWaiting());
  }

  start(): void {
    if (!this.fault?.hang) this.server.clock.after(this.workMs, () => this.afterWork());
  }

  /** At most a queued request is dropped. One that has started runs on, and its work is wasted. */
  abandon(): void {
    if (!this.instance.keepsAbandoned) this.instance.pool.withdraw(this);
    this.end('timeout');
  }

  private giveUpWaiting(): void {
    if (!this.isQueued) return;
    this.instance.pool.withdraw(this);
    this.end('error');
  }

  private afterWork(): void {
    const status = this.fault?.status ?? 200;
    if (this.server.route.releasesSlotBeforeCalls) this.instance.pool.release();
    if (status < 400) this.callFrom(0, 'ok');
    else this.finish(status < 500 ? 'declined' : 'error');
  }

  private callFrom(index: number, soFar: Outcome): void {
    const call = this.instance.calls[index];
    if (!call) return this.finish(soFar);
    call(newCaller(), (outcome) => {
      if (isFailure(outcome)) this.finish('error');
      else if (outcome === 'declined') this.finish(outcome);
      else this.callFrom(index + 1, outcome === 'ok' ? soFar : outcome);
    });
  }

  private finish(outcome: Outcome): void {
    if (!this.server.route.releasesSlotBeforeCalls) this.instance.pool.release();
    this.end(outcome);
  }

  private end(outcome: Outcome): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.server.count(this.arrivedAt, outcome);
    this.answer(outcome);
  }
}
