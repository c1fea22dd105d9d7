import dns from 'node:dns';
import { existsSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { type Address, formatAddress, isLoopback, isSameHost, parseAddress } from '../addresses';
import { type AimFile, claimName, usesAnyOf } from '../aim';
import { AIM_FILE, type CallSite } from '../events';
import { placesHolding } from '../places';
import { after } from './patch';
import { runFolder } from './run-folder';

const aimFile = path.join(runFolder, AIM_FILE);
/** Absent in a recording. */
const aim =
  runFolder && existsSync(aimFile) ? (JSON.parse(readFileSync(aimFile, 'utf8')) as AimFile) : undefined;
const found: Address[] = [];
const namesOfIps = new Map<string, string>();

// gRPC looks a name up by itself, and connects to the number.
if (aim)
  after(dns.promises, 'lookup', (_, answer, [name]) => {
    answer.then(
      (all) => [all].flat().forEach(({ address }) => namesOfIps.set(address, String(name).toLowerCase())),
      () => undefined,
    );
  });

/** Whether an address is the drilled dependency's. Once one is, it stays so. */
export function isAimedAt({ host, port }: Address, site: CallSite | undefined): boolean {
  if (!aim) return false;
  const names = [host, namesOfIps.get(host) ?? host].map((each) => ({ host: each, port }));
  if (names.some((each) => isAmong(found, each))) return true;
  const isFound =
    names.some((each) => isNamed(aim, each)) || (!!site && isItsCall(aim, { host, port }, site));
  if (isFound) found.push({ host, port });
  return isFound;
}

/** Nothing for another's address, or once every relay port is taken. */
export function relayPortFor(to: Address, site: CallSite | undefined): number | undefined {
  if (!isAimedAt(to, site)) return undefined;
  const address = formatAddress(to);
  return aim?.relayPorts.find((port) => {
    const claim = path.join(runFolder, claimName(port));
    try {
      symlinkSync(address, claim);
      return true;
    } catch {
      // With the folder gone the run is over, and the relay must still not be bypassed.
      return !existsSync(runFolder) || readlinkSync(claim) === address;
    }
  });
}

function isNamed({ hosts, variables }: AimFile, to: Address): boolean {
  const fits = (pattern: string): boolean =>
    [formatAddress(to), to.host].some((each) => picomatch.isMatch(each, pattern));
  const written = hosts.flatMap((host) => parseAddress(host) ?? []);
  return (
    isAmong([...written, ...addressesIn(variables)], to) ||
    hosts.some((host) => host.includes('*') && fits(host))
  );
}

/** A variable that gives the address is surer than a stack, which may be another call's. */
function isItsCall(
  { variables, sparedVariables, places, packages }: AimFile,
  to: Address,
  site: CallSite,
): boolean {
  if (addressesIn(variables).some(isComplete) || isAmong(addressesIn(sparedVariables), to)) return false;
  const holding = placesHolding(site.frames, places);
  if (holding.length > 0) return holding.every((place) => place.isAimedAt);
  return usesAnyOf(site, packages);
}

/** Read each time, since dotenv and its like set them after the start. */
function addressesIn(variables: string[]): Address[] {
  return variables.flatMap((name) => parseAddress(process.env[name]?.trim() ?? '') ?? []);
}

/** Everything on a developer's machine has the same host. */
function isComplete({ host, port }: Address): boolean {
  return port !== 0 || !isLoopback(host);
}

function isAmong(addresses: Address[], { host, port }: Address): boolean {
  return addresses.some(
    (each) => isComplete(each) && isSameHost(each.host, host) && [0, port].includes(each.port),
  );
}
