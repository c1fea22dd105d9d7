import { Cron } from 'croner';
import type { Place } from '../../catalog/framework-entry';
import type { Invocation, Value } from '../values/value';
import { valuesAt } from './places';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: [name: RegExp, ms: number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, 60 * MINUTE],
  [/^(d|days?|weekday|weekend|(mon|tues|wednes|thurs|fri|satur|sun)day)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^months?$/, 28 * DAY],
  [/^quarters?$/, 90 * DAY],
  [/^years?$/, 365 * DAY],
];

/** No field of a cron expression has more than 60 values, so these hold each gap within its smallest field. */
const RUNS_COMPARED = 64;

/** The shortest gap between a schedule's runs. A default beside an environment variable counts. */
export function periodOf(call: Invocation, places: Place[] = []): number | undefined {
  const periods = places
    .map((place) => valuesAt(call, place).flatMap((value) => periodIn(value) ?? []))
    .find((each) => each.length > 0);
  return periods && Math.min(...periods);
}

function periodIn(value: Value): number | undefined {
  if (value.kind === 'constant' && typeof value.value === 'number') return value.value;
  if (value.kind === 'constant' && typeof value.value === 'string')
    return periodOfCron(value.value.trim()) ?? periodOfPhrase(value.value);
  // A library's constants say what they are, as in `EVERY_5_MINUTES`.
  const constant = value.kind === 'external' && /^\w*Cron\w*\.([A-Z\d_]+)$/.exec(value.path)?.[1];
  return constant ? periodOfPhrase(constant.replaceAll('_', ' ')) : undefined;
}

function periodOfCron(expression: string): number | undefined {
  if (!/^(@\w+|[\d*?]\S*(\s+\S+){4,5})$/.test(expression)) return undefined;
  try {
    // Without a function to run, it starts no timer.
    const runs = new Cron(expression, { utcOffset: 0, sloppyRanges: true }).nextRuns(
      RUNS_COMPARED,
      new Date(0),
    );
    const gaps = runs.slice(1).map((run, index) => Number(run) - Number(runs[index]));
    return gaps.length > 0 ? Math.min(...gaps) : undefined;
  } catch {
    return undefined;
  }
}

/** Such as `every 5 minutes`, `30s` or `monday to friday at 1am`. */
function periodOfPhrase(phrase: string): number | undefined {
  const [, count = '1', ordinal, word = ''] =
    /^(?:every )?(?:(\d+(?:\.\d+)?)(st|nd|rd|th)? ?)?([a-z]+)\b/.exec(phrase.toLowerCase()) ?? [];
  if (ordinal && word === 'day') return 28 * DAY;
  const ms = UNITS.find(([name]) => name.test(word))?.[1];
  return ms && ms * Number(count);
}
