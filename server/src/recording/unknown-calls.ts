import type { Frame } from '../../../runtime/events';
import type { SeenCall } from '../../../runtime/run-log';
import type { BlindSpot } from '../analysis/inventory';
import { isCataloguedModule } from '../catalog/lookup';
import { groupBy } from '../collections';
import type { Figures } from '../measurements/figures';
import type { Reviewer } from '../reviewer';
import { type CodeMap, hostOf } from './code-map';

/** Calls that really happened, from one line that the review does not list. */
export interface UnknownCall {
  /** Absent where none of the project's code was on the way. */
  at?: Frame;
  /** The package that was called. */
  through?: string;
  hosts: string[];
  count: number;
  routes: string[];
  /** The entry for `clients` in seawall.json that would cover it. */
  client?: Pick<BlindSpot, 'module' | 'calls'>;
}

/** A known client may send from work that began at its creation, or at another of its calls. */
export function isSurelyUnknown(code: CodeMap, call: SeenCall): boolean {
  const { frames = [], packages = [], isIndirect } = code.siteOf(call) ?? {};
  const isInSource = frames.some((frame) => code.fileOf(frame));
  return (
    isInSource &&
    code.reviewedAs(call).length === 0 &&
    !(isIndirect && packages.slice(0, 1).some(isCataloguedModule))
  );
}

/** The most frequent first. */
export function unknownCallsAmong(
  reviewer: Reviewer,
  code: CodeMap,
  calls: SeenCall[],
  { results }: Figures,
): UnknownCall[] {
  const unmatched = new Set(
    results.flatMap(({ figures }) =>
      Object.entries(figures.unmatchedHosts).flatMap(([host, { candidates }]) => (candidates ? [] : host)),
    ),
  );
  const placeOf = (call: SeenCall): Frame | undefined =>
    code.siteOf(call)?.frames.flatMap((frame) => {
      const file = code.fileOf(frame);
      return file ? { ...frame, file } : [];
    })[0];
  // A store's queries are never listed, so only a connection that no known package makes is news.
  const opened = groupBy(
    calls.filter(({ method, site }) => !method && site),
    ({ address }) => address,
  );
  const isUnknownConnection = (address: string): boolean =>
    opened
      .get(address)
      ?.every((call) => isSurelyUnknown(code, call) && !call.site?.packages.some(isCataloguedModule)) ??
    false;
  const unknown = calls.filter((call) =>
    call.method
      ? isSurelyUnknown(code, call) || (code.reviewedAs(call).length === 0 && unmatched.has(hostOf(call)))
      : call.site && isUnknownConnection(call.address),
  );
  return [...groupBy(unknown, (call) => JSON.stringify(placeOf(call) ?? hostOf(call))).values()]
    .flatMap((group): UnknownCall[] => {
      const [first] = group;
      if (!first) return [];
      const at = placeOf(first);
      const distinct = (valueOf: (call: SeenCall) => string | undefined): string[] =>
        [...new Set(group.flatMap((call) => valueOf(call) ?? []))].sort();
      return [
        {
          at,
          through: code.siteOf(first)?.packages[0],
          hosts: distinct(hostOf),
          count: group.length,
          routes: distinct(({ request }) => request && code.entryOf(request)?.name),
          client: at && reviewer.analysis.importsCalledAt(at.file, at)[0],
        },
      ];
    })
    .sort((first, second) => second.count - first.count);
}
