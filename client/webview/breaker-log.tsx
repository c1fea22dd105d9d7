import type { JSX } from 'preact';
import type { BreakerState } from '../../simulation/results';
import type { Side } from '../../simulation/study/comparison';

const MAX_EVENTS = 200;
const WORDS: Record<BreakerState, string> = { open: 'opens', 'half-open': 'probes', closed: 'closes' };

export function BreakerLog({ sides }: { sides: Side[] }): JSX.Element {
  return (
    <>
      <h2>Breaker log</h2>
      <div class="columns">
        {sides.map(({ label, results: { events } }) => (
          <div>
            <h3>{label}</h3>
            <ol class="log" aria-label={`Breaker log, ${label}`} tabIndex={events.length > 0 ? 0 : undefined}>
              {events.slice(0, MAX_EVENTS).map(({ atMs, dependency, state, instance }) => (
                <li>
                  <span class="muted">{(atMs / 1000).toFixed(1)} s</span> {dependency} {WORDS[state]}
                  {instance && <span class="muted"> (instance {instance})</span>}
                </li>
              ))}
              {events.length > MAX_EVENTS && <li class="muted">and {events.length - MAX_EVENTS} more</li>}
              {events.length === 0 && <li class="muted">No breaker opens.</li>}
            </ol>
          </div>
        ))}
      </div>
    </>
  );
}
