import { groupBy } from '../collections';
import type { Resource, Route } from '../resources/application';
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
export function onePlaceOf({ kind, size, name: given }: Resource): string {
  const name = given.replace(SLOTS_OF, '');
  if (size === undefined) return `a ${PLACES[kind]} of ${name}`;
  return size === 1
    ? `the only ${PLACES[kind]} of ${name}`
    : `one of the ${size} ${PLACES[kind]}s of ${name}`;
}

/** Such as "the PostgreSQL pool (5 connections)". */
export function withSize({ kind, size, name }: Resource): string {
  if (size === undefined) return name;
  return `${name} (${SLOTS_OF.test(name) ? size : counted(size, PLACES[kind])})`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
