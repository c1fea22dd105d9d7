import { limitPhrase, LIMITS } from '../../limits';
import { ImportRefused, type Observation } from '../observation';

const PAGE_BITS = 15;
const IN_PAGE = 2 ** PAGE_BITS - 1;
const [KEY, PARENT, START, LAST, WIDTH] = [0, 1, 2, 3, 4];
export const NONE = -1;

interface Page {
  numbers: Float64Array;
  /** Views of the same bytes: a row's last eight hold its duration and its label. */
  durations: Float32Array;
  labels: Int32Array;
}

/**
 * Every span, in 32 bytes each. Files are unordered, so no span can be tied to its request before the last is read.
 * Ids are hashed with their trace and service, so a parent is never found in another service.
 */
export class SpanTable {
  size = 0;
  private readonly pages: Page[] = [];
  /** Open addressing: each slot holds a row plus one. */
  private slots = new Int32Array(0);

  add({ service, trace, id, parent, startMs, durationMs }: Observation, label: number): void {
    if (this.size >= LIMITS.spans.value)
      throw new ImportRefused(`goes past ${limitPhrase('spans')}; import a shorter period`);
    const row = this.size++;
    const at = (row & IN_PAGE) * WIDTH;
    if (at === 0) {
      const numbers = new Float64Array((IN_PAGE + 1) * WIDTH);
      const { buffer } = numbers;
      this.pages.push({ numbers, durations: new Float32Array(buffer), labels: new Int32Array(buffer) });
    }
    const { numbers, durations, labels } = this.pageOf(row);
    const seed = hashOf(trace, hashOf(service, 0));
    numbers[at + KEY] = hashOf(id, seed);
    numbers[at + PARENT] = parent === undefined ? NONE : hashOf(parent, seed);
    numbers[at + START] = startMs;
    durations[(at + LAST) * 2] = durationMs;
    labels[(at + LAST) * 2 + 1] = label;
  }

  /** Call it once all are added. The later copies of a span get the label `NONE`. Gives their number. */
  index(): number {
    this.slots = new Int32Array(Math.ceil(this.size * 1.5) + 1);
    let duplicates = 0;
    for (let row = 0; row < this.size; row++) {
      const slot = this.slotOf(this.number(row, KEY));
      if (this.slots[slot] === 0) this.slots[slot] = row + 1;
      else {
        this.relabel(row, NONE);
        duplicates++;
      }
    }
    return duplicates;
  }

  parentOf(row: number): number {
    const key = this.number(row, PARENT);
    return key === NONE ? NONE : (this.slots[this.slotOf(key)] as number) - 1;
  }

  startOf(row: number): number {
    return this.number(row, START);
  }

  durationOf(row: number): number {
    return this.pageOf(row).durations[((row & IN_PAGE) * WIDTH + LAST) * 2] as number;
  }

  labelOf(row: number): number {
    return this.pageOf(row).labels[((row & IN_PAGE) * WIDTH + LAST) * 2 + 1] as number;
  }

  relabel(row: number, label: number): void {
    this.pageOf(row).labels[((row & IN_PAGE) * WIDTH + LAST) * 2 + 1] = label;
  }

  private slotOf(key: number): number {
    for (let slot = (key >>> 0) % this.slots.length; ; slot = (slot + 1) % this.slots.length) {
      const row = (this.slots[slot] as number) - 1;
      if (row === NONE || this.number(row, KEY) === key) return slot;
    }
  }

  private number(row: number, field: number): number {
    return this.pageOf(row).numbers[(row & IN_PAGE) * WIDTH + field] as number;
  }

  private pageOf(row: number): Page {
    return this.pages[row >>> PAGE_BITS] as Page;
  }
}

/** 53 bits, which a number holds exactly. It is blind to case, as hexadecimal ids are. */
function hashOf(text: string, seed: number): number {
  let low = seed | 0;
  let high = (seed / 2 ** 32) | 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index) | 0x20;
    low = Math.imul(low ^ code, 0x9e3779b1);
    high = Math.imul(high + code, 0x7feb352d) ^ (low >>> 13);
    low ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
