import type { Gauge } from './gauge';

export interface Ticket {
  /** Cleared once it has started or withdrawn. */
  start?: () => void;
  next?: Ticket;
}

/** Slots with a first-in, first-out queue: a service's workers, or a bulkhead. */
export class Pool {
  peakBusy = 0;
  private busy = 0;
  private waiting = 0;
  private first?: Ticket;
  private last?: Ticket;
  private admitting = false;

  constructor(
    private readonly size: number,
    private readonly queueLimit: number,
    private readonly gauges?: { busy: Gauge; queued: Gauge },
  ) {}

  get isFull(): boolean {
    return this.busy + this.waiting >= this.size + this.queueLimit;
  }

  /** Calls `start` with a slot taken, now or when its turn comes. */
  acquire(start: () => void): Ticket {
    const ticket: Ticket = { start, next: undefined };
    if (this.last) this.last.next = ticket;
    else this.first = ticket;
    this.last = ticket;
    this.waiting++;
    this.gauges?.queued.add(1);
    this.admit();
    return ticket;
  }

  /** Takes a ticket out of the queue. One that has started is left alone. */
  withdraw(ticket: Ticket): void {
    if (!ticket.start) return;
    ticket.start = undefined;
    this.waiting--;
    this.gauges?.queued.add(-1);
  }

  release(): void {
    this.busy--;
    this.gauges?.busy.add(-1);
    this.admit();
  }

  private admit(): void {
    // A waiter may release its slot at once, and a long queue of those must not nest.
    if (this.admitting) return;
    this.admitting = true;
    while (this.first && this.busy < this.size) {
      const ticket = this.first;
      const { start } = ticket;
      this.first = ticket.next;
      ticket.next = undefined;
      if (!this.first) this.last = undefined;
      if (!start) continue;
      this.withdraw(ticket);
      this.peakBusy = Math.max(this.peakBusy, ++this.busy);
      this.gauges?.busy.add(1);
      start();
    }
    this.admitting = false;
  }
}
