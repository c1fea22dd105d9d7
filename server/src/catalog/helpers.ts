import { PLUG_INS } from './clients/plug-ins';

/** What a function that makes no request gives back. */
export type HelperMechanism =
  /** Its first argument, or something that behaves like it. */
  | 'first-argument'
  /** One object, in which later arguments win. */
  | 'merge'
  /** Its arguments with a slash between them. */
  | 'join-path';

function lodash(...names: string[]): string[] {
  return ['lodash', 'lodash-es'].flatMap((from) =>
    names.flatMap((name) => [`${from} ${name}`, `${from}/${name} `]),
  );
}

/** By module and path, with a space between them. */
export const HELPERS: Record<HelperMechanism, string[]> = {
  'first-argument': [...lodash('once', 'memoize', 'cloneDeep'), 'react cache', ...PLUG_INS],
  merge: [...lodash('merge', 'assign'), 'deepmerge ', 'deepmerge-ts deepmerge'],
  'join-path': ['url-join ', 'proper-url-join ', 'ufo joinURL'],
};

/** Packages that stand in for `AbortSignal.any`. */
export const COMBINES_SIGNALS = /^any-signal$/;

/** Packages that stand in for `AbortController`. */
export const MAKES_CONTROLLERS = /abort-controller$/;
