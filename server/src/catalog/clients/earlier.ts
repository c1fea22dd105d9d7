import type { Bound, CallForm, ClientEntry, Decoy, TimeoutCover } from '../client-entry';

type Claims = Pick<CallForm, 'bounds' | 'decoys'>;

/**
 * The entry for releases that came before some of its options. `arrivals` gives the release that brought each,
 * and until then the option is accepted and does nothing.
 */
export function lacking(entry: ClientEntry, arrivals: Record<string, string>): ClientEntry {
  const decoysOf = (bound: Bound): Decoy[] => {
    if (!('on' in bound)) return [];
    const { on, option } = bound;
    const until = arrivals[option];
    return until ? [{ on, option, until, because: `is ignored before ${entry.label} ${until}` }] : [];
  };
  const without = ({ bounds = [], decoys = entry.decoys ?? [] }: Claims): Required<Claims> => ({
    bounds: bounds.filter((bound) => decoysOf(bound).length === 0),
    decoys: [...bounds.flatMap(decoysOf), ...decoys],
  });
  return {
    ...entry,
    ...without(entry),
    calls: entry.calls.map((form) => (form.bounds ? { ...form, ...without(form) } : form)),
  };
}

/** The same bounds, where the timeouts among them cover something else. */
export function covering(bounds: Bound[], covers: TimeoutCover): Bound[] {
  return bounds.map((bound) => ('covers' in bound ? { ...bound, covers } : bound));
}
