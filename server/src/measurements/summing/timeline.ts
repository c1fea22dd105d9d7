import { getOrCreate } from '../../collections';

const MINUTE_MS = 60_000;
/** A silence is longer than this, and than so many of the usual gaps that chance does not explain it. */
const SHORTEST_SILENCE_MS = 5 * MINUTE_MS;
const USUAL_GAPS_IN_SILENCE = 30;
/** What tells a capture of steady traffic from a burst. Where silences recur, bursts are the likelier. */
const CAPTURE = { requests: 20, ms: 30_000, recurringMs: 5 * MINUTE_MS, recursFrom: 3 };

interface Period {
  first: number;
  last: number;
}

interface Stretch {
  /** Of any span, each of which shows that traces were being kept. */
  active: Period;
  /** Of those that rates are timed by. */
  timed: Period;
  count: number;
  /** Those that came over HTTP. Jobs and timers come in bursts by design. */
  requests: number;
}

/** When things started, by the minute, to tell the time in which traces were captured from the time between. */
export class Timeline {
  private readonly minutes = new Map<number, Stretch>();
  private readonly files = new Map<unknown, Period>();

  add(file: unknown, startMs: number, isTimed: boolean, isRequest: boolean): void {
    const minute = getOrCreate(this.minutes, Math.floor(startMs / MINUTE_MS), emptyStretch);
    widen(getOrCreate(this.files, file, emptyPeriod), startMs);
    widen(minute.active, startMs);
    if (isRequest) minute.requests++;
    if (!isTimed) return;
    widen(minute.timed, startMs);
    minute.count++;
  }

  capturedMs(): number {
    const minutes = [...this.minutes.values()].sort((one, other) => one.active.first - other.active.first);
    const silenceMs = shortestSilenceIn(minutes);
    const stretches = splitAt(minutes, ({ first, last }) => last - first >= silenceMs);
    const leastMs = stretches.length > CAPTURE.recursFrom ? CAPTURE.recurringMs : CAPTURE.ms;
    const captures = stretches.filter(
      ({ requests, timed }) => requests >= CAPTURE.requests && lengthOf(timed) >= leastMs,
    );
    const files = [...this.files.values()];
    const isBetweenFiles = (gap: Period): boolean =>
      !files.some(({ first, last }) => first <= gap.first && gap.last <= last);
    const counted = 2 * captures.length >= stretches.length ? stretches : splitAt(stretches, isBetweenFiles);
    return counted.reduce((sum, { timed }) => sum + lengthOf(timed), 0);
  }
}

/** The shortest gap that stands out from the mean of all the shorter ones. */
function shortestSilenceIn(minutes: Stretch[]): number {
  const long = minutes
    .map(({ active }, index) => active.first - (minutes[index - 1]?.active.last ?? active.first))
    .filter((ms) => ms > SHORTEST_SILENCE_MS)
    .sort((one, other) => one - other);
  const [whole = emptyStretch()] = splitAt(minutes, () => false);
  let shorterMs = lengthOf(whole.active) - long.reduce((sum, ms) => sum + ms, 0);
  let shorter = whole.count - 1 - long.length;
  for (const ms of long) {
    if (shorter > 0 && ms > (USUAL_GAPS_IN_SILENCE * shorterMs) / shorter) return ms;
    shorterMs += ms;
    shorter++;
  }
  return Infinity;
}

/** Joins neighbours, except across the gaps that are breaks. */
function splitAt(inOrder: Stretch[], isBreak: (gap: Period) => boolean): Stretch[] {
  const stretches: Stretch[] = [];
  for (const next of inOrder) {
    let open = stretches.at(-1);
    if (!open || isBreak({ first: open.active.last, last: next.active.first })) {
      open = emptyStretch();
      stretches.push(open);
    }
    widen(open.active, next.active.first, next.active.last);
    widen(open.timed, next.timed.first, next.timed.last);
    open.count += next.count;
    open.requests += next.requests;
  }
  return stretches;
}

function widen(period: Period, first: number, last = first): void {
  period.first = Math.min(period.first, first);
  period.last = Math.max(period.last, last);
}

function lengthOf({ first, last }: Period): number {
  return Math.max(0, last - first);
}

function emptyPeriod(): Period {
  return { first: Infinity, last: -Infinity };
}

function emptyStretch(): Stretch {
  return { active: emptyPeriod(), timed: emptyPeriod(), count: 0, requests: 0 };
}
