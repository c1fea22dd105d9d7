import type { JSX } from 'preact';
import { formatMs } from '../../simulation/study/format';
import type { Condition } from '../../simulation/study/outage';
import { editor } from './editor';
import type { DrillFault } from './messages';

interface Props {
  condition?: Condition;
  slowMs: number;
  refusal?: string;
  isLost?: boolean;
}

/** Offers to try the page's condition on the running service. A healthy one leaves the fault to the drill. */
export function DrillOffer({ condition, slowMs, refusal, isLost }: Props): JSX.Element {
  const [fault, words]: [DrillFault | undefined, string] =
    condition === 'slow'
      ? [{ kind: 'slow', delayMs: slowMs }, `delays the dependency by ${formatMs(slowMs)}`]
      : condition === 'down'
        ? [{ kind: 'down' }, 'takes the dependency down']
        : [undefined, 'makes the dependency fail'];
  return (
    <div class="row drill-offer">
      <button
        class="secondary"
        disabled={isLost || refusal !== undefined}
        aria-describedby="drill-offer"
        onClick={({ detail: clicks }) => clicks < 2 && editor?.postMessage({ kind: 'drill', fault })}
      >
        Run a drill
      </button>
      <span id="drill-offer" class="muted">
        {refusal ?? `Starts your service as it is written, and ${words}.`}
      </span>
    </div>
  );
}
