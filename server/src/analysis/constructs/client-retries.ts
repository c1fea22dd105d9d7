import { AMBIGUOUS_FAILURES, RESET, TIMEOUT, type CallEnd } from '../../catalog/errors';
import { spanOf, type CallNode } from '../../syntax/nodes';
import { attemptsOf, listedInRetryOption, retryPlugInOf } from '../clients/client-attempts';
import type { LibraryCall } from '../clients/library-call';
import { effectOf, methodOf } from '../clients/operation';
import { writtenOption } from '../clients/options';
import { ValueReader } from '../graph/value-reader';
import { optionOf } from '../guards/settings';
import type { Retry } from '../inventory';
import type { Project } from '../project';
import { invocationOf, openPoint } from '../values/frames';
import { writeRepeatedByClient } from './duplicated-writes';
import { answerOf } from './failure-paths';
import { outboundAmong } from './reachable-calls';

/** The writes that a client was told to send again after a failure which may have come after the work. */
export function clientRetriesAmong(project: Project, nodes: readonly CallNode[]): Retry[] {
  const calls = nodes.map((node) => ({
    call: invocationOf(openPoint(project, node)),
    within: node,
    depth: 0,
  }));
  return outboundAmong(calls).flatMap((outbound) => {
    const { call, found } = outbound;
    if (!(found.entry.retryPlugIn ?? found.entry.retries?.chosenBy) || methodOf(found) !== 'POST') return [];
    const { count } = attemptsOf(found, effectOf(found, 'POST'));
    const failure = count > 1 && (failureRetriedByPlugIn(found) ?? failureRetriedByOption(found));
    const duplicates = failure && writeRepeatedByClient(outbound, failure);
    if (!duplicates) return [];
    const at = spanOf(call.node.expression);
    return { at, library: found.entry.id, attempts: count, dependencies: [], duplicates };
  });
}

function isWritten(found: LibraryCall, option: string): boolean {
  return writtenOption(found, option, new ValueReader('all-callers')).length > 0;
}

function failureRetriedByPlugIn(found: LibraryCall): CallEnd | undefined {
  const { retryPlugIn } = found.entry;
  const install = retryPlugInOf(found);
  // A request's own settings stand under the package's name.
  if (!retryPlugIn || !install || isWritten(found, retryPlugIn.package)) return undefined;
  const conditions = optionOf(install, 1, retryPlugIn.options.condition);
  // The attempts share one timeout by default, so none is left after it.
  return AMBIGUOUS_FAILURES.find(
    (end) => end !== TIMEOUT && conditions.length > 0 && conditions.every((each) => answerOf(each, end)),
  );
}

function failureRetriedByOption(found: LibraryCall): CallEnd | undefined {
  const chosenBy = found.entry.retries?.chosenBy;
  if (!chosenBy || chosenBy.vetoes.some((option) => isWritten(found, option))) return undefined;
  if (!chosenBy.errorCodes || !isWritten(found, chosenBy.errorCodes)) return RESET;
  const codes = listedInRetryOption(found, chosenBy.errorCodes);
  const statuses = listedInRetryOption(found, chosenBy.statuses);
  return AMBIGUOUS_FAILURES.find((end) =>
    end.status === undefined
      ? end.codes.some((code) => codes?.includes(code))
      : !isWritten(found, chosenBy.statuses) || statuses?.includes(end.status),
  );
}
