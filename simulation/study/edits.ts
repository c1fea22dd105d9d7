import { routesOf, Topology } from '../topology';
import { assumedP50, assumedP99, assumedPatience } from './assumptions';
import type { Cascade, Edits, FieldPath, Figure } from './cascade';
import { demandOf } from './demand';
import { defaultSlowMs, durationFor } from './outage';
import { differences } from './protect';
import { resized } from './sizing';

/** The cascade as it will be once these numbers are saved, but for their labels. */
export function withEdits(cascade: Cascade, edits: Edits): Cascade {
  const edited = {
    ...cascade,
    scenario: structuredClone(cascade.scenario),
    figures: structuredClone(cascade.figures),
  };
  const taken: Edits = {};
  for (const figure of edited.figures) {
    const value = edits[figure.editedAs ?? figure.id];
    if (value === undefined || !figure.field || (figure.isWhatIf && value === 0)) continue;
    set(edited, figure, value);
    figure.origin = 'edited';
    taken[figure.id] = value;
  }
  // A scenario file states every number itself.
  if (!cascade.sizing || Object.keys(taken).length === 0) return edited;
  assumeAgain(edited);
  edited.suggested = resized(cascade.suggested, cascade.sizing, taken);
  edited.scenario.durationMs = durationFor(defaultSlowMs(edited));
  if (differences(edited.suggested, cascade.suggested).length > 0)
    edited.notes = cascade.notes.filter((note) => !cascade.sizing?.notes.includes(note));
  return edited;
}

function assumeAgain(cascade: Cascade): void {
  const { figures, scenario } = cascade;
  const isPart = (figure: Figure, part: string): boolean => figure.field?.at(-1) === part;
  for (const p50 of figures.filter((figure) => isPart(figure, 'p50'))) {
    const p99 = figures.find((figure) => figure.route === p50.route && isPart(figure, 'p99'));
    if (p99 && p50.origin === 'assumed') set(cascade, p50, assumedP50(p99.value));
    else if (p99?.origin === 'assumed') set(cascade, p99, assumedP99(p50.value));
  }
  const healthy = demandOf(new Topology({ ...scenario, traffic: [] }));
  for (const figure of figures.filter(({ kind, origin }) => kind === 'patience' && origin === 'assumed'))
    set(cascade, figure, assumedPatience(healthy.get(figure.route ?? '')?.ms ?? 0));
}

function set({ scenario }: Cascade, figure: Figure, value: number): void {
  figure.value = value;
  if (figure.field) setField(scenario, figure.field, value);
}

/** A route that others call has no traffic of its own at 0, nor a figure for it. */
export function mayBeZero({ scenario }: Cascade, { kind, route, field, isWhatIf }: Figure): boolean {
  if (kind !== 'rate') return isWhatIf ?? field?.at(-1) === 'workMs';
  return !routesOf(scenario).some((each) => each.route.calls.some(({ to }) => to === route));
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
