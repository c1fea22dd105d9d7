import type { LibraryCall } from '../clients/library-call';
import { optionAt } from '../clients/options';
import { optionsArgumentOf } from '../clients/options-argument';
import type { ValueReader } from '../graph/value-reader';
import { spanOf } from '../../syntax/nodes';
import { judgeNumber } from './bounds';
import { judgeSignal } from './signals';
import type { TimeoutStatus } from './timeout-status';

/** A timeout that would work, were it not in another argument than the options. */
export function misplacedBound(
  found: LibraryCall,
  reader: ValueReader,
): Extract<TimeoutStatus, { state: 'ineffective' }> | undefined {
  const [wanted, rival] = optionsArgumentOf(found)?.indexes ?? [];
  if (wanted === undefined || rival !== undefined) return undefined;
  const others = [...found.call.args.keys()].filter((index) => index !== wanted);
  for (const bound of found.form.bounds ?? found.entry.bounds) {
    if ((bound.mechanism !== 'number-option' && bound.mechanism !== 'signal-option') || bound.on !== 'call')
      continue;
    for (const index of others) {
      const slot = optionAt(found, index, bound.option, reader).find(({ node }) => node);
      if (!slot?.node) continue;
      const status =
        bound.mechanism === 'signal-option'
          ? judgeSignal(slot.values, reader, found.call.frame.project)
          : judgeNumber(slot.values, slot.node, bound.covers, true);
      if (status.state !== 'present') continue;
      const fate = index < wanted ? 'is sent as a parameter' : 'is ignored';
      const reason = `${bound.option} ${fate}: the options are argument ${wanted + 1}`;
      return { state: 'ineffective', flaw: 'ignored-option', reason, at: spanOf(slot.node), ms: status.ms };
    }
  }
  return undefined;
}
