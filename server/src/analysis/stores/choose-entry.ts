import satisfies from 'semver/functions/satisfies';
import { matches, packageNameOf } from '../../catalog/lookup';
import { DRIVERS, type Driver } from '../../catalog/stores/drivers';
import { stringsIn } from '../values/value';
import type { Candidate, Creation } from './creations';
import { GivenOptions, UNREAD_OPTIONS } from './given-options';

export interface Choice extends Candidate {
  given: GivenOptions;
  service: string;
  /** Why the entry's defaults and options may not hold here. */
  doubt?: string;
}

/** The entry for the driver and version in use. Nothing where the call makes no client that uses the network. */
export function chooseEntry(creation: Creation): Choice | undefined {
  const [first] = creation.candidates;
  if (!first) return undefined;
  const given = new GivenOptions(creation, first.form);
  const { needsOption, unlessOption } = first.form;
  if (unlessOption?.some((option) => given.has(option))) return undefined;
  if (needsOption && !given.hasAddressArgument() && !needsOption.some((option) => given.has(option)))
    return undefined;

  const drivers = driversOf(creation, first, given);
  const driver = drivers.find(({ isLocal }) => !isLocal);
  if (drivers.length > 0 && !driver) return undefined;
  const asked = creation.candidates.filter(({ entry: { chosenBy } }) => chosenBy && given.is(chosenBy));
  const suited = [...asked, ...creation.candidates.filter(({ entry }) => !entry.chosenBy)].filter(
    ({ entry }) => !entry.driver || entry.driver === driver?.service,
  );

  const name = packageNameOf(first.entry.versionOf ?? first.entry.packages[0] ?? '');
  const version = creation.frame.project.workspace.versionOf(name, creation.node.getSourceFile().fileName);
  const fitting = suited.find(
    ({ entry }) => !version || satisfies(version, entry.versions, { includePrerelease: true }),
  );
  const chosen = fitting ?? suited[0] ?? first;
  const service = driver?.service ?? chosen.entry.service;
  if (!fitting) return { ...chosen, given, service, doubt: `the catalog does not cover ${name} ${version}` };
  const { driverOption } = chosen.entry;
  const isSetElsewhere = driverOption && !given.has(driverOption) && !given.hasAddressArgument();
  return { ...chosen, given, service, doubt: isSetElsewhere ? UNREAD_OPTIONS : undefined };
}

/** Those that the options name or, failing that, the only one that the package depends on. */
function driversOf({ node, frame }: Creation, { entry }: Candidate, given: GivenOptions): Driver[] {
  if (!entry.driverOption) return [];
  const names = [
    ...given.written(entry.driverOption).flatMap(({ values }) => stringsIn(values)),
    ...given.addresses(entry.addressOptions).flatMap(({ text }) => /^(\w+):/.exec(text)?.[1] ?? []),
  ];
  const named = DRIVERS.filter((driver) => names.some((name) => matches(driver.names, name)));
  if (named.length > 0) return named;
  const dependencies = frame.project.workspace.packageOf(node.getSourceFile().fileName)?.dependencies ?? {};
  const installed = DRIVERS.filter(({ packages }) => packages.some((name) => name in dependencies));
  return installed.filter(({ isLocal }) => !isLocal).length > 1 ? [] : installed;
}
