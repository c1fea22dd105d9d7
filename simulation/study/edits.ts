import { routesOf } from '../topology';
import type { Cascade, Edits, FieldPath, Figure } from './cascade';
import { resized } from './sizing';

/** The cascade as it will be once these numbers are saved, but for their labels. */
export function withEdits(cascade: Cascade, edits: Edits): Cascade {
  const scenario = structuredClone(cascade.scenario);
  const figures = cascade.figures.map((figure): Figure => {
    const value = edits[figure.id];
    if (value === undefined || !figure.field || (figure.isWhatIf && value === 0)) return figure;
    setField(scenario, figure.field, value);
    return { ...figure, value, origin: 'edited' };
  });
  const suggested = cascade.sizing ? resized(cascade.suggested, cascade.sizing, edits) : cascade.suggested;
  return { ...cascade, scenario, figures, suggested };
}

/** Why these numbers can be neither run nor saved. */
export function contradictionIn({ scenario }: Cascade): string | undefined {
  for (const {
    service,
    route: { workMs },
  } of routesOf(scenario)) {
    if (typeof workMs !== 'number' && workMs.p50 > workMs.p99)
      return `For ${service}, a p50 of ${workMs.p50} ms is above its p99 of ${workMs.p99} ms.`;
  }
  return undefined;
}

function setField(holder: object, [key = '', ...rest]: FieldPath, value: number): void {
  const fields = holder as Record<string | number, unknown>;
  if (rest.length === 0) fields[key] = value;
  else setField(fields[key] as object, rest, value);
}
