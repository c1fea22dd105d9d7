import {
  callsAt,
  type Cascade,
  type Edits,
  type Protections,
  type Switch,
} from '../../simulation/study/cascade';
import type { Condition, Phase } from '../../simulation/study/outage';
import { protectionsOf, SWITCHES, USUAL_BREAKER } from '../../simulation/study/protect';
import { GENEROUS_LIMIT } from '../../simulation/study/sizing';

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
export function protectionValues({ suggested, editing }: Cascade, { values }: Settings): ProtectionValues {
  const {
    timeoutMs = 1000,
    breaker = USUAL_BREAKER,
    bulkhead = { limit: GENEROUS_LIMIT },
    retries = 2,
  } = suggested;
  const kept = SWITCHES.filter((name) => editing?.locks[name]?.keepsValue && name !== 'fallback');
  return {
    timeoutMs,
    breaker,
    bulkhead,
    retries,
    ...values,
    // The minimum gives way to a smaller window without being forgotten, as "100" is typed by way of "1".
    ...(values.breaker && {
      breaker: {
        ...values.breaker,
        minimumCalls: Math.min(values.breaker.minimumCalls, values.breaker.window),
      },
    }),
    ...Object.fromEntries(kept.map((name) => [name, editing?.written[name]])),
  };
}

export function chosenProtections(cascade: Cascade, settings: Settings): Protections {
  const { suggested, editing } = cascade;
  const values = { ...protectionValues(cascade, settings), fallback: true };
  const isOn = (name: Switch): unknown =>
    editing?.locks[name] ? editing.written[name] : (settings.switches[name] ?? suggested[name]);
  return Object.fromEntries(SWITCHES.filter(isOn).map((name) => [name, values[name]]));
}

/** With no timeout of its own, a call still has its library's default. */
export function simulatedProtections(cascade: Cascade, settings: Settings): Protections {
  const { editing, scenario, calls } = cascade;
  const isDefault = editing && editing.written.timeoutMs === undefined;
  const timeoutMs = isDefault ? protectionsOf(callsAt(scenario, calls)[0]).timeoutMs : undefined;
  return { timeoutMs, ...chosenProtections(cascade, settings) };
}

/** Once the code says something new, it wins over the choices that were made about the old code. */
export function following(before: Cascade | undefined, after: Cascade, settings: Settings): Settings {
  const protectionsIn = ({ figures }: Cascade): string =>
    JSON.stringify(
      figures.filter(({ kind }) => kind === 'protection').map(({ label, value }) => [label, value]),
    );
  const isStillAnEdit = ([id, value]: [string, number]): boolean =>
    after.figures.some(
      (figure) => figure.id === id && (figure.value !== value || figure.origin !== 'configured'),
    );
  const edits = Object.fromEntries(Object.entries(settings.edits).filter(isStillAnEdit));
  const hasChanged = before && protectionsIn(before) !== protectionsIn(after);
  return { ...settings, edits, ...(hasChanged && { values: {} }) };
}
