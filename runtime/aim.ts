import type { CallSite } from './events';
import type { Place } from './places';

/** How a process knows the connections of the dependency that a drill is to fault. */
export interface Aim {
  /** Each is `host` or `host:port`, and may hold `*`. */
  hosts: string[];
  /** Environment variables that hold its address. Only the process knows their values. */
  variables: string[];
  /** Every call that the review knows, so that another's call is not taken for one of the dependency's. */
  places: (Place & { isAimedAt: boolean })[];
  /** For a store: the packages that connect to it, and the variables of other stores that use those too. */
  packages: string[];
  sparedVariables: string[];
}

/** As the processes read it. */
export interface AimFile extends Aim {
  /** One for each address that the dependency may turn out to have. */
  relayPorts: number[];
}

/** A package may leave the work to others in a scope of its own name. */
export function usesAnyOf(site: CallSite, packages: string[]): boolean {
  return site.packages.some((used) => packages.some((name) => used === name || used.startsWith(`@${name}/`)));
}

/** A symbolic link to the address that a relay port stands for. Making one is atomic, so processes need not agree first. */
export function claimName(relayPort: number): string {
  return `${relayPort}.claim`;
}
