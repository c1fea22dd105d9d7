import { identifiersNamed } from '../../syntax/file-index';
import { unknownAt } from '../cuts';
import type { ClientUse, PileUpRisk, StoreClient } from '../store-client';
import type { Choice } from './choose-entry';
import { actsOn } from './client-acts';
import { isClosedByTimer, isClosedInFinally, NOT_FOLLOWED, useOf } from './client-use';
import type { Creation } from './creations';
import { isInScript } from './one-off';
import { mayBeInUrl } from './waits';

type Verdict = Pick<StoreClient, 'pileUp' | 'use'>;

const SCRIPT = 'it belongs to a migration, a seed or a one-off script';

export function exempt(reason: string): PileUpRisk {
  return { state: 'exempt', reason };
}

/** Whether callers can pile up. The client is followed through the project only where its options leave that open. */
export function judge(creation: Creation, choice: Choice, waits: StoreClient['waits']): Verdict {
  const settled = byOptions(creation, choice, waits);
  if (settled) return { pileUp: settled, use: NOT_FOLLOWED };
  if (isInScript(creation)) return { pileUp: exempt(SCRIPT), use: { ...NOT_FOLLOWED, isScript: true } };
  const { result, cuts } = creation.frame.project.memo.contain(() => byUse(creation, choice));
  return cuts[0] ? { pileUp: unknownAt(cuts[0]), use: NOT_FOLLOWED } : result;
}

function byOptions(creation: Creation, choice: Choice, waits: StoreClient['waits']): PileUpRisk | undefined {
  const { entry, form, given, doubt } = choice;
  if (form.isWorker) return exempt('a worker is meant to wait');
  if (doubt) return { state: 'unknown', reason: doubt };
  if (!entry.pileUp) return entry.noAdvice ? exempt(entry.noAdvice) : { state: 'bounded' };
  const { longestMs = Infinity, workerOption } = entry.pileUp;
  const wait = waits[entry.pileUp.wait];
  if (wait?.state === 'unknown') return wait;
  if (wait && wait.state !== 'none' && (wait.state === 'capped' || (wait.ms ?? 0) <= longestMs))
    return { state: 'bounded' };
  if (
    workerOption &&
    given.written(workerOption).some(({ values }) => values.some(({ kind }) => kind === 'nothing'))
  )
    return exempt('it is set up for a worker, which is meant to wait');
  return isSharedWithWorkers(creation, choice) ? exempt('workers get the same options') : undefined;
}

function isSharedWithWorkers({ frame: { project } }: Creation, { entry, form }: Choice): boolean {
  const name = form.sharedWithWorkers;
  if (name === undefined) return false;
  return entry.packages
    .flatMap((each) => project.sourcesImporting(each))
    .some((source) => identifiersNamed(source, name).length > 0);
}

function byUse(creation: Creation, choice: Choice): Verdict {
  const acts = actsOn(creation, choice);
  const use = useOf(creation, choice, acts);
  const reason = exemptionBy(use);
  if (reason) return { use, pileUp: exempt(reason) };
  const { pileUp, waits } = choice.entry;
  if (pileUp?.wait === 'connect' && isClosedByTimer(creation, acts))
    return { use, pileUp: { state: 'unknown', reason: 'a timer closes it' } };
  if (pileUp?.wait === 'pool' && waits.connect?.defaultMs && isClosedInFinally(acts))
    return { use, pileUp: exempt('it is closed after each use, so no callers share its pool') };
  const wait = pileUp && waits[pileUp.wait];
  return { use, pileUp: { state: 'unbounded', mayBeInUrl: (wait && mayBeInUrl(wait, choice)) || undefined } };
}

function exemptionBy({ blocksAt, worksAt, onlySubscribes, isScript }: ClientUse): string | undefined {
  if (worksAt) return 'a worker waits on it';
  if (blocksAt) return 'it sends blocking commands';
  if (onlySubscribes) return 'it only subscribes';
  return isScript ? SCRIPT : undefined;
}
