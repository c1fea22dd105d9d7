import { HEAP_SHARES } from '../../limits';

/** Fewer answers than this are not worth the cost of working them out again. */
const FEW_ANSWERS = 10_000;

/** Tells when trees and answers should make way. Their size cannot be told from the text, so it goes by the heap. */
export class MemoryWatch {
  private group?: string;
  private answersAtRelease = 0;
  /** How many answers the last release dropped, if its group is still being reviewed. */
  private dropped = 0;

  constructor(private readonly heapShare: () => number) {}

  /** Asked before each file, with the count of all answers so far. */
  callsForRelease(group: string, answers: number): boolean {
    const isNewGroup = group !== this.group;
    this.group = group;
    if (isNewGroup) this.dropped = 0;
    const held = answers - this.answersAtRelease;
    if (held < FEW_ANSWERS) return false;
    // A group that fills the room again needs what it holds, so each release allows it half as much again.
    const withinGroup = held < 1.5 * this.dropped ? HEAP_SHARES.always : HEAP_SHARES.withinGroup;
    if (this.heapShare() < (isNewGroup ? HEAP_SHARES.betweenGroups : withinGroup)) return false;
    this.answersAtRelease = answers;
    this.dropped = isNewGroup ? 0 : held;
    return true;
  }
}
