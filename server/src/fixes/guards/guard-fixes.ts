import type { Breaker, FileInventory, Span } from '../../analysis/inventory';
import { sameSpan } from '../../analysis/same-span';
import type { Reviewer } from '../../reviewer';
import type { Finding } from '../../rules/finding';
import type { Draft } from '../edits/draft';
import type { Fix } from '../fix';
import { releaseInFinally } from '../stores/release-in-finally';
import { countServerErrors, skipClientErrors } from './breaker-filters';
import { logChanges } from './breaker-logging';
import { addJitter, tune } from './breaker-settings';
import { capFanOut, FAN_OUT_WIDTH } from './fan-out';
import { hoist } from './hoist';
import { capRetry, MAX_ATTEMPTS, moveRetryInside } from './retries';
import { requireShareableBreaker, requireShareableBulkhead } from './shareable';

/** The fixes for findings on breakers, bulkheads, fan-outs, retries and connections. */
export function guardFixes(reviewer: Reviewer, inventory: FileInventory, { rule, at }: Finding): Fix[] {
  const on = <Item extends { at: Span }>(
    items: Item[],
    title: string,
    write: (draft: Draft, item: Item) => void,
  ): Fix[] =>
    items
      .filter((item) => sameSpan(item.at, at))
      .slice(0, 1)
      .map((item) => ({ title, isPreferred: true, write: (draft) => write(draft, item) }));
  const onBreaker = (title: string, write: (draft: Draft, breaker: Breaker) => void): Fix[] =>
    on(inventory.breakers, title, write);

  switch (rule) {
    case 'breaker-per-call':
      return [
        ...onBreaker('Make the breaker once, at the top level', (draft, item) => {
          hoist(draft, item, 'breaker');
          requireShareableBreaker(draft, reviewer, item);
        }),
        ...on(inventory.bulkheads, 'Make the bulkhead once, at the top level', (draft, item) => {
          hoist(draft, item, 'bulkhead');
          requireShareableBulkhead(draft, item);
        }),
      ].slice(0, 1);
    case 'breaker-counts-client-errors':
      return onBreaker('Stop counting 4xx as a failure', (draft, item) =>
        skipClientErrors(draft, reviewer, item),
      );
    case 'breaker-ignores-server-errors':
      return onBreaker('Count a returned 5xx as a failure', (draft, item) =>
        countServerErrors(draft, reviewer, item),
      );
    case 'breaker-tuning':
      return onBreaker('Use the usual tuning', tune);
    case 'breaker-no-jitter':
      return onBreaker('Vary the open time by ±20%', addJitter);
    case 'unobserved-breaker':
      return onBreaker('Log each change of state', logChanges);
    case 'unbounded-fan-out':
      return on(inventory.fanOuts, `Run at most ${FAN_OUT_WIDTH} at a time`, (draft, item) =>
        capFanOut(draft, reviewer, item),
      );
    case 'unbounded-retry':
      return on(inventory.retries, `Stop after ${MAX_ATTEMPTS} attempts`, (draft, item) =>
        capRetry(draft, reviewer, item),
      );
    case 'retry-outside-breaker':
      return on(inventory.retries, 'Move the retry inside the breaker', moveRetryInside);
    case 'unreleased-connection':
      return on(inventory.leaks, 'Release the connection in a finally', releaseInFinally);
    default:
      return [];
  }
}
