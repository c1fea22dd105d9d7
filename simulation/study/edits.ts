import type { Cascade, Edits, FieldPath, Figure } from './cascade';
import { resized } from './sizing';

/** The cascade as it will be once these numbers are saved, but for their labels. */
export function withEdits(cascade: Cascade, edits: Edits): Cascade {
  const scenario = structuredClone(cascade.scenario);
  const figures = cascade.figures.map((figure): Figure => {
    const value = edits[figure.id];
    if (value === undefined || !figure.field) return figure;
    setField(scenario, figure.field, value);
    return { ...figure, value, origin: 'edited' };
  });
  const suggested = cascade.sizing ? resized(cascade.suggested, cascade.sizing, edits) : cascade.suggested;
  return { ...cascade, scenario, figures, suggested };
}

function setField(holder: object, [key = '', ...rest]: FieldPath, value: number): void {
  const fields = holder as Record<string | number, unknown>;
  if (rest.length === 0) fields[key] = value;
  else setField(fields[key] as object, rest, value);
}
