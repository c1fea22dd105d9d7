import type { Cascade, Edits, Protections } from '../../simulation/study/cascade';
import type { Condition, Phase } from '../../simulation/study/outage';
import { USUAL_BREAKER } from '../../simulation/study/protect';

export type Switch = keyof Protections;
export type ProtectionValues = Required<Omit<Protections, 'fallback'>>;

/** What the user has chosen. Whatever is absent follows the code. */
export interface Settings {
  /** Absent to run a scenario file's own faults. */
  condition?: Condition;
  /** Set once the condition has been switched during play. */
  phases?: Phase[];
  slowMs?: number;
  switches: Partial<Record<Switch, boolean>>;
  values: Partial<ProtectionValues>;
  edits: Edits;
  seed?: number;
  experiment?: string;
  atMs?: number;
}

export type Change = (change: Partial<Settings>) => void;

export const FRESH_SETTINGS: Settings = { condition: 'slow', switches: {}, values: {}, edits: {} };

/** A switch that is off keeps its value, for when it is turned on again. */
export function protectionValues({ suggested }: Cascade, { values }: Settings): ProtectionValues {
  const { timeoutMs = 1000, breaker = USUAL_BREAKER, bulkhead = { limit: 10 }, retries = 2 } = suggested;
  return { timeoutMs, breaker, bulkhead, retries, ...values };
}

export function chosenProtections(cascade: Cascade, settings: Settings): Protections {
  const all = Object.entries({ ...protectionValues(cascade, settings), fallback: true }) as [
    Switch,
    unknown,
  ][];
  return Object.fromEntries(
    all.filter(([name]) => settings.switches[name] ?? Boolean(cascade.suggested[name])),
  );
}

/** Once the code says something new, it wins over the choices that were made about the old code. */
export function following(before: Cascade | undefined, after: Cascade, settings: Settings): Settings {
  const protectionsIn = ({ figures }: Cascade): string =>
    JSON.stringify(
      figures.filter(({ kind }) => kind === 'protection').map(({ label, value }) => [label, value]),
    );
  const isStillAnEdit = ([id, value]: [string, number]): boolean =>
    after.figures.some(
      (figure) => figure.id === id && (figure.value !== value || figure.origin === 'assumed'),
    );
  const edits = Object.fromEntries(Object.entries(settings.edits).filter(isStillAnEdit));
  const hasChanged = before && protectionsIn(before) !== protectionsIn(after);
  return { ...settings, edits, ...(hasChanged && { values: {} }) };
}
