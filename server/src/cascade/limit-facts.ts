import type { Scenario } from '../../../simulation/scenario';
import type { Cascade } from '../../../simulation/study/cascade';
import { figureId, type PlainFigure } from '../../../simulation/study/figures';
import { formatMs } from '../../../simulation/study/format';
import { strainOf } from '../../../simulation/study/tipping-point';
import { isOneOff } from '../analysis/entry-points/traffic';
import type { CallPath } from '../analysis/inventory';
import { LONGEST_PATIENCE_MS } from './numbers';
import type { GraphRoute, GraphService, RouteGraph } from './route-graph';
import type { Survey } from './survey';

export function callerKindOf({ entry }: CallPath): NonNullable<Cascade['caller']>['kind'] {
  if (isOneOff(entry)) return 'once';
  return entry?.kind === 'job' || entry?.kind === 'schedule' ? entry.kind : 'request';
}

/** Where nothing that waits for the dependency has a limit, the user may try one. */
export function whatIfOf(scenario: Scenario, dependency: string, { caller }: RouteGraph): PlainFigure[] {
  const path = caller.calls[0]?.path;
  const kind = path && callerKindOf(path);
  const { name: service } = caller.service;
  if (kind === 'once' || kind === 'schedule' || strainOf(scenario, dependency)) return [];
  const label = `what if it took only this many ${kind}s at once (0 for no limit)`;
  const field = ['services', service, 'workers'];
  return [
    {
      id: figureId([service, 'workers']),
      kind: 'slots',
      service,
      label,
      value: 0,
      unit: '',
      field,
      isWhatIf: true,
    },
  ];
}

export function namedLimitOf(
  { limit, process, routes }: GraphService,
  survey: Survey,
): Cascade['services'][number]['limit'] {
  const resource = limit?.resource;
  if (!process || !resource || resource.kind === 'configured') return undefined;
  const users = survey.routesOf(process).filter(({ uses }) => uses?.includes(resource.id));
  const [first] = routes.values();
  const isFreedEarly =
    limit.kind === 'database' &&
    first?.calls[0]?.path.guards.some((guard) => guard.kind === 'transaction' && guard.timeout);
  return {
    name: resource.name,
    sharedWith: Math.max(0, users.length - 1),
    outlastedBy: isFreedEarly ? limit.looser.find(({ kind }) => kind !== 'pool')?.name : undefined,
  };
}

/** What the run leaves out. */
export function notesOnLimits({ service: { limit }, found, name }: GraphRoute): string[] {
  const looser = (limit?.looser ?? []).map(
    (each) =>
      `${name} also takes up part of ${each.name}${each.size ? ` (${each.size})` : ''}. That is not simulated, since ${limit?.resource?.name} is smaller.`,
  );
  const { ms = 0, endsRun } = found?.deadline ?? {};
  const late = ms > LONGEST_PATIENCE_MS && !endsRun;
  return [
    ...looser,
    ...(late ? [`Its server gives up after ${formatMs(ms)}, by when callers are taken to have left.`] : []),
  ];
}
