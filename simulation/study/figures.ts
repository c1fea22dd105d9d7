import type { Scenario } from '../scenario';
import { routesOf } from '../topology';
import type { FieldPath, Figure } from './cascade';

/** A figure before it is known where its value came from. */
export type PlainFigure = Omit<Figure, 'origin' | 'source' | 'canBeSaved'> & { field: FieldPath };

export function figureId(field: FieldPath): string {
  return JSON.stringify(field);
}

/** The rates, latencies and sizes of a scenario. An id outlives edits to the code, unlike an index. */
export function figuresIn(scenario: Scenario): PlainFigure[] {
  const figures: PlainFigure[] = [];
  for (const [service, { workers, instances }] of Object.entries(scenario.services)) {
    const add = (kind: Figure['kind'], field: string, value: number | undefined): void => {
      if (value === undefined) return;
      const id = figureId([service, field]);
      figures.push({ id, kind, service, label: kind, value, unit: '', field: ['services', service, field] });
    };
    add('slots', 'workers', workers);
    add('instances', 'instances', instances);
  }
  for (const { key, service, name, route } of routesOf(scenario)) {
    const add = (
      kind: Figure['kind'],
      what: string,
      value: number | undefined,
      unit: string,
      field: FieldPath,
    ): void => {
      if (value === undefined) return;
      const id = figureId([key, what]);
      const isFirst = !figures.some((figure) => figure.id === id);
      const label = `${name}: ${what}`;
      figures.push({
        id: isFirst ? id : figureId(field),
        kind,
        service,
        route: key,
        label,
        value,
        unit,
        field,
      });
    };
    scenario.traffic.forEach(({ to, perSecond, patienceMs }, index) => {
      if (to !== key) return;
      add('rate', 'rate', perSecond, '/s', ['traffic', index, 'perSecond']);
      add('patience', 'callers wait', patienceMs, 'ms', ['traffic', index, 'patienceMs']);
    });
    const at = ['services', service, 'routes', name];
    if (typeof route.workMs === 'number') add('latency', 'own work', route.workMs, 'ms', [...at, 'workMs']);
    else
      for (const part of ['p50', 'p99'] as const)
        add('latency', part, route.workMs[part], 'ms', [...at, 'workMs', part]);
    route.calls.forEach(({ to, fanOut }, index) =>
      add('fan-out', `calls at once to ${to}`, fanOut, '', [...at, 'calls', index, 'fanOut']),
    );
  }
  return figures;
}
