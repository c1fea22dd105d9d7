import { createHook, executionAsyncResource } from 'node:async_hooks';
import type { CallSite } from '../events';
import { currentSite } from './frames';

/** How many promises, timers and the like are studied at start-up, and after anything new is seen. */
const STUDIED = { atStart: 10_000, afterNews: 2_000 };
/** A kind of request or call is news this many times. Paths with slugs in them never stop being new. */
const TIMES_NEW = 3;
const MOST_KINDS = 500;
const SAMPLE_EVERY = 100;

const startedAt = new WeakMap<object, CallSite>();
const timesSeen = new Map<string, number>();
let toStudy = 0;
let skipped = 0;

/**
 * Many clients send from a later turn, with none of the user's code on the stack. This passes the site on from each
 * piece of work to the next. It more than doubles the cost of a request, so it is on only while there is news.
 */
const hook = createHook({
  init(_id, _type, _trigger, resource: object) {
    if (--toStudy <= 0) hook.disable();
    const site = siteOfWork();
    if (site.frames.length > 0) startedAt.set(resource, site);
  },
});

export function startStudying(): void {
  process.setSourceMapsEnabled(true);
  study(STUDIED.atStart);
}

export function noteRequest(kind: string): void {
  if (isNews(kind)) study(STUDIED.afterNews);
}

/** Absent for most calls of a kind that is well known. The reader of the events gives those the site of their like. */
export function siteOfCall(kind: string): CallSite | undefined {
  const isNew = isNews(kind);
  if (!isNew && ++skipped % SAMPLE_EVERY !== 0) return undefined;
  const site = siteOfWork();
  if (isNew && site.isIndirect) study(STUDIED.afterNews);
  return site;
}

function siteOfWork(): CallSite {
  const own = currentSite();
  const before = own.isIndirect && toStudy > 0 ? startedAt.get(executionAsyncResource()) : undefined;
  if (!before) return own;
  return {
    frames: before.frames,
    packages: [...new Set([...before.packages, ...own.packages])],
    isIndirect: true,
  };
}

function study(count: number): void {
  toStudy = Math.max(toStudy, count);
  hook.enable();
}

function isNews(kind: string): boolean {
  const times = timesSeen.get(kind) ?? (timesSeen.size < MOST_KINDS ? 0 : TIMES_NEW);
  if (times < TIMES_NEW) timesSeen.set(kind, times + 1);
  return times < TIMES_NEW;
}
