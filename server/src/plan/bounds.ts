import type { OutboundCall } from '../analysis/inventory';
import type { Bound, CallForm, ClientEntry, OperationKind } from '../catalog/client-entry';
import { CLIENTS } from '../catalog/clients';

/** The ways to bound a call that a fix may write. */
export function writableBounds(entry: ClientEntry, form: CallForm | undefined): Bound[] {
  const isPlainPath = (bound: Bound): boolean => !('option' in bound) || /^[\w.]+$/.test(bound.option);
  if (entry.sendsThrough?.bound) return [entry.sendsThrough.bound];
  return (form?.bounds ?? entry.bounds).filter((bound) => !bound.detectOnly && isPlainPath(bound));
}

/** None for a client that only seawall.json declares. */
export function boundsOf({ client, form }: OutboundCall): Bound[] {
  const entry = CLIENTS.find(({ id }) => id === client);
  return entry ? writableBounds(entry, entry.calls[form]) : [];
}

/** Those that go on the call itself, the best first. */
export function boundsOnCall(bounds: Bound[], operation: OperationKind): Bound[] {
  const usable = bounds.filter((bound) => {
    if (bound.mechanism === 'number-option') {
      return (
        bound.on === 'call' &&
        !bound.needs &&
        !bound.droppedBy &&
        !bound.inSeconds &&
        !bound.option.startsWith('dispatcher.')
      );
    }
    if (bound.mechanism === 'signal-option') return bound.on === 'call' || bound.derivedBy !== undefined;
    return bound.mechanism === 'chained' || bound.mechanism === 'deadline-option';
  });
  // A signal can end a stream with no error, and a timeout that ends at the headers misses a stalled body.
  const isWeak = (bound: Bound): boolean =>
    bound.mechanism === 'number-option' && bound.covers === (operation === 'stream' ? 'total' : 'headers');
  return usable.toSorted((first, second) => Number(isWeak(first)) - Number(isWeak(second)));
}

export function boundOnClient(bounds: Bound[]): Bound | undefined {
  return bounds.find((bound) =>
    bound.mechanism === 'number-option'
      ? bound.on === 'client' && !bound.needs && !bound.droppedBy
      : bound.mechanism === 'setter' && bound.style === 'call',
  );
}

export function takesSignal(bound: Bound): boolean {
  return bound.mechanism === 'signal-option' || (bound.mechanism === 'chained' && bound.takes === 'signal');
}

export function isPerAttempt(bound: Bound): boolean {
  if (bound.mechanism === 'number-option') return !bound.spansAttempts;
  return bound.mechanism === 'setter' || (bound.mechanism === 'chained' && bound.takes === 'milliseconds');
}
