import { groupBy } from '../collections';
import { capacityOf, type Resource, type Route } from '../resources/application';
import { counted, duration, listed } from '../rules/wording';

export function namesOf(routes: readonly Route[]): string {
  // The handlers of one queue share its name.
  return listed(
    [...groupBy(routes, ({ entry }) => entry.name)].map(([name, { length }]) => ({
      name: length > 1 ? `${name} (${length} handlers)` : name,
    })),
  );
}

/** Such as "GET /menu" or "12 entry points". */
export function countOf(routes: readonly Route[], adjective = ''): string {
  const [only] = routes;
  return only && routes.length === 1 ? only.entry.name : counted(routes.length, `${adjective}entry point`);
}

export function forHowLong(ms: number): string {
  return ms === Infinity ? 'for ever' : `for ${duration(ms)}`;
}

/** Such as "3.5 times a second" or "every 24 h". */
export function howOften(perSecond: number): string {
  if (perSecond === 0) return 'never';
  if (perSecond === 1) return 'once a second';
  return perSecond > 1
    ? `${Number(perSecond.toPrecision(3))} times a second`
    : `every ${duration(1000 / perSecond)}`;
}

/** A limit from seawall.json already has its places in its name. */
const SLOTS_OF = /^the slots of /;

export const PLACES: Record<Resource['kind'], string> = {
  pool: 'connection',
  worker: 'slot',
  agent: 'socket',
  platform: 'slot',
  configured: 'slot',
};

/** Such as "one of the 5 connections of the PostgreSQL pool". */
export function onePlaceOf(resource: Resource, isDefault = false): string {
  const place = PLACES[resource.kind];
  const name = resource.name.replace(SLOTS_OF, '');
  const size = capacityOf(resource);
  const note = perInstance(resource, isDefault) ?? (isDefault ? 'the default' : undefined);
  const which =
    size === undefined ? `a ${place}` : size === 1 ? `the only ${place}` : `one of the ${size} ${place}s`;
  return `${which} of ${name}${note ? ` (${note})` : ''}`;
}

/** Such as "the PostgreSQL pool (5 connections)". */
export function withSize(resource: Resource): string {
  const { kind, name } = resource;
  const size = capacityOf(resource);
  if (size === undefined) return name;
  const parts = [SLOTS_OF.test(name) ? size : counted(size, PLACES[kind]), perInstance(resource)];
  return `${name} (${parts.filter((part) => part !== undefined).join(', ')})`;
}

export function perInstance({ size, instances }: Resource, isDefault = false): string | undefined {
  if (size === undefined || !instances || instances.count === 1) return undefined;
  return `${size}${isDefault ? ' by default' : ''} in each of up to ${instances.count} instances`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
