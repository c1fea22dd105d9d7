import type { EntryPoint } from '../analysis/inventory';
import { groupBy } from '../collections';
import type { RouteGroup } from './risk-map';

/** A prefix with more routes than this is split by its next segment. */
const LARGEST_GROUP = 60;
const OTHERS = 'Other routes';

const KIND_LABELS: Record<EntryPoint['kind'], string> = {
  route: OTHERS,
  'health-probe': 'Health probes',
  function: 'Functions',
  job: 'Jobs',
  schedule: 'Schedules',
  command: 'Commands',
  'start-up': 'Start-up',
};

interface Member {
  index: number;
  entry: EntryPoint;
}

/** Routes by the prefix of their path, in alphabetical order, and then the other entry points by kind. */
export function groupRoutes(members: Member[]): RouteGroup[] {
  const hasPath = ({ entry }: Member): boolean => entry.kind === 'route' && entry.path !== undefined;
  const prefixes = [...byPrefix(members.filter(hasPath), 0, true)].filter(([, { length }]) => length > 1);
  const grouped = new Set(prefixes.flatMap(([, group]) => group));
  const kinds = groupBy(
    members.filter((member) => !grouped.has(member)),
    ({ entry }) => KIND_LABELS[entry.kind],
  );
  const others = [...kinds].flatMap(([label, group]) => [...byFile(label, group)]);
  const byLabel = ([first]: [string, unknown], [second]: [string, unknown]): number =>
    first < second ? -1 : 1;
  return [...prefixes.sort(byLabel), ...others.sort(byLabel)].map(([label, group]) => ({
    label,
    routes: group.map(({ index }) => index),
  }));
}

/** Resolvers and procedures have no path, and can be hundreds. */
function byFile(label: string, members: Member[]): Map<string, Member[]> {
  if (members.length <= LARGEST_GROUP) return new Map([[label, members]]);
  const nameOf = ({ entry }: Member): string => entry.at.file.replace(/^.*\/(?!index\.)/, '');
  const files = groupBy(members, nameOf);
  return groupBy(members, (member) =>
    (files.get(nameOf(member))?.length ?? 0) > 1
      ? `${label === OTHERS ? 'Routes' : label} in ${nameOf(member)}`
      : label,
  );
}

/** `isWhole`: these are nearly all the routes, so that their prefix, such as `/api/v1`, tells nothing apart. */
function byPrefix(members: Member[], depth: number, isWhole: boolean): Map<string, Member[]> {
  const prefixOf = (member: Member, length: number): string =>
    `/${segmentsOf(member).slice(0, length).join('/')}`;
  const parts = groupBy(members, (member) => prefixOf(member, depth + 1));
  const groups: [string, Member[]][] = [];
  for (const [prefix, part] of parts) {
    const isMost = isWhole && part.length > members.length * 0.8;
    const goesOn = part.some((member) => segmentsOf(member).length > depth + 1);
    if (goesOn && (isMost || part.length > LARGEST_GROUP)) groups.push(...byPrefix(part, depth + 1, isMost));
    // A route that is alone under its prefix stays with its parent.
    else if (part.length > 1) groups.push([prefix, part]);
    else if (depth > 0 && part[0]) groups.push([prefixOf(part[0], depth), part]);
  }
  const merged = groupBy(groups, ([prefix]) => prefix);
  return new Map([...merged].map(([prefix, same]) => [prefix, same.flatMap(([, part]) => part)]));
}

/** Those before the first parameter. */
function segmentsOf({ entry }: Member): string[] {
  const segments = (entry.path ?? '').split('/').filter(Boolean);
  const parameter = segments.findIndex((segment, index) => index > 0 && /^[:[{*]/.test(segment));
  return parameter < 0 ? segments : segments.slice(0, parameter);
}
