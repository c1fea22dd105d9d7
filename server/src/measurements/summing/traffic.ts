import { countLeading, getOrCreate } from '../../collections';
import type { Batch, Label, Observations } from './observations';
import { estimatedRate } from './sampling';
import { NONE, type SpanTable } from './span-table';
import { Timeline } from './timeline';

/** Real traces are a few dozen deep. It ends a walk up parents that form a ring. */
const DEEPEST = 1000;
const SHORTEST_WINDOW_MS = 1000;

export interface Sampling {
  rate: number;
  basis: 'given' | 'stated' | 'estimated' | 'unknown';
}

/** Observations with each call tied to its request. */
export class Traffic {
  readonly duplicates: number;
  private readonly table: SpanTable;
  /** For a call or a wait, the row of its request. */
  private readonly owners: Int32Array;
  /** For a request, its first wait; for a wait, the next of the same request. */
  private readonly waits: Int32Array;
  private readonly estimates = new Map<Batch | undefined, Map<string, number | undefined>>();

  constructor(
    private readonly observations: Observations,
    private readonly givenRate: number | undefined,
  ) {
    this.table = observations.table;
    this.duplicates = this.table.index();
    this.owners = new Int32Array(this.table.size).fill(NONE);
    this.waits = new Int32Array(this.table.size).fill(NONE);
    this.forEach((row, label) => label.kind === 'request' && this.mergeIntoOuter(row, label));
    this.forEach(
      (row, label) => (label.kind === 'call' || label.kind === 'wait') && this.tieToRequest(row, label),
    );
  }

  /** Visits the requests and jobs, and the calls with the request that each serves. */
  visit(visitor: (row: number, label: Label, request: Label | undefined) => void): void {
    this.forEach((row, label) => {
      if (label.kind !== 'other' && label.kind !== 'wait')
        visitor(row, label, this.labelAt(this.ownerOf(row)));
    });
  }

  durationOf(row: number): number {
    return this.table.durationOf(row);
  }

  /** Waits may overlap, and may outlast their request. */
  ownWorkOf(row: number): number {
    const { table } = this;
    const start = table.startOf(row);
    const end = start + table.durationOf(row);
    const waits: number[] = [];
    for (let wait = this.waits[row] as number; wait !== NONE; wait = this.waits[wait] as number)
      waits.push(wait);
    let covered = start;
    let waited = 0;
    for (const wait of waits.sort((first, second) => table.startOf(first) - table.startOf(second))) {
      const until = Math.min(end, table.startOf(wait) + table.durationOf(wait));
      waited += Math.max(0, until - Math.max(covered, table.startOf(wait)));
      covered = Math.max(covered, until);
    }
    return Math.max(0, table.durationOf(row) - waited);
  }

  samplingOf(row: number, { service, sampleRate }: Label, request: Label | undefined): Sampling {
    if (this.givenRate !== undefined) return { rate: this.givenRate, basis: 'given' };
    const stated = sampleRate ?? request?.sampleRate;
    if (stated !== undefined) return { rate: stated, basis: 'stated' };
    const rate = this.estimate(this.batchOf(row), service) ?? this.estimate(undefined, service) ?? 1;
    return { rate, basis: rate < 1 ? 'estimated' : 'unknown' };
  }

  /** The time in which traces were captured. Nothing where that is too short to give a rate. */
  seconds(): number | undefined {
    const hasRequests = this.observations.labels.some(isRequest);
    const timeline = new Timeline();
    this.visit((row, label) =>
      timeline.add(
        this.batchOf(row),
        this.table.startOf(row),
        !hasRequests || isRequest(label),
        label.kind === 'request',
      ),
    );
    const ms = timeline.capturedMs();
    return ms >= SHORTEST_WINDOW_MS ? ms / 1000 : undefined;
  }

  private batchOf(row: number): Batch | undefined {
    const { batches } = this.observations;
    return batches[countLeading(batches, ({ firstRow }) => firstRow <= row) - 1];
  }

  /** From one batch, or from all. */
  private estimate(batch: Batch | undefined, service: string): number | undefined {
    return getOrCreate(
      getOrCreate(this.estimates, batch, () => new Map<string, number | undefined>()),
      service,
      () =>
        estimatedRate(
          (batch ? [batch] : this.observations.batches).flatMap(({ signs }) => signs.get(service) ?? []),
        ),
    );
  }

  /** A framework may add a server span of its own inside the HTTP server's, and only that one may know the route. */
  private mergeIntoOuter(row: number, label: Label): void {
    const outer = this.above(row, ({ kind }) => kind !== 'other');
    const outerLabel = this.labelAt(outer);
    if (outerLabel?.kind !== 'request') return;
    if (label.route && !outerLabel.route) this.table.relabel(outer, this.table.labelOf(row));
    this.table.relabel(row, NONE);
  }

  private tieToRequest(row: number, label: Label): void {
    // A client that is built on another reports the same call twice.
    const outer = this.labelAt(this.table.parentOf(row));
    if (label.kind === 'call' && outer?.kind === 'call' && outer.host === label.host)
      return this.table.relabel(row, NONE);
    const owner = this.above(row, isRequest);
    if (owner === NONE) return;
    this.owners[row] = owner;
    this.waits[row] = this.waits[owner] as number;
    this.waits[owner] = row;
  }

  private above(start: number, isWanted: (label: Label) => boolean): number {
    let row = this.table.parentOf(start);
    for (let depth = 0; row !== NONE && row !== start && depth < DEEPEST; depth++) {
      const label = this.labelAt(row);
      if (label && isWanted(label)) return row;
      row = this.table.parentOf(row);
    }
    return NONE;
  }

  private forEach(visitor: (row: number, label: Label) => unknown): void {
    for (let row = 0; row < this.table.size; row++) {
      const label = this.labelAt(row);
      if (label) visitor(row, label);
    }
  }

  private ownerOf(row: number): number {
    return this.owners[row] as number;
  }

  private labelAt(row: number): Label | undefined {
    const number = row === NONE ? NONE : this.table.labelOf(row);
    return number === NONE ? undefined : this.observations.labels[number];
  }
}

function isRequest({ kind }: Label): boolean {
  return kind === 'request' || kind === 'job';
}
