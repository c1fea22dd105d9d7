import type { Gauge } from './gauge';

/** Something that wants a slot. The pool owns the three fields. */
export interface Ticket {
  isQueued: boolean;
  previous: Ticket | undefined;
  next: Ticket | undefined;
  /** Called with the slot taken. */
  start(): void;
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

  acquire(ticket: Ticket): void {
    if (!this.first && this.busy < this.size) return this.start(ticket);
    if (this.last) this.last.next = ticket;
    else this.first = ticket;
    ticket.previous = this.last;
    this.last = ticket;
    ticket.isQueued = true;
    this.waiting++;
    this.gauges?.queued.add(1);
  }

  /** Takes a ticket out of the queue. One that has started is left alone. */
  withdraw(ticket: Ticket): void {
    if (!ticket.isQueued) return;
    const { previous, next } = ticket;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    ticket.previous = ticket.next = undefined;
    ticket.isQueued = false;
    this.waiting--;
    this.gauges?.queued.add(-1);
  }

  release(): void {
    this.busy--;
    this.gauges?.busy.add(-1);
    // A waiter may release its slot at once, and a long queue of those must not nest.
    if (this.admitting) return;
    this.admitting = true;
    while (this.first && this.busy < this.size) {
      const ticket = this.first;
      this.withdraw(ticket);
      this.start(ticket);
    }
    this.admitting = false;
  }

  private start(ticket: Ticket): void {
    this.peakBusy = Math.max(this.peakBusy, ++this.busy);
    this.gauges?.busy.add(1);
    ticket.start();
  }
}
