import type { Bound, ClientEntry, Decoy, OptionScope } from '../client-entry';
import { axios } from './axios';
import { globalFetch } from './fetch';
import { got, got11 } from './got';
import { nodeFetch, nodeFetch2 } from './node-fetch';
import { nodeHttp } from './node-http';
import { superagent } from './superagent';

const TRANSPORTS = {
  fetch: globalFetch,
  axios,
  got,
  'got-11': got11,
  'node-fetch': nodeFetch,
  'node-fetch-2': nodeFetch2,
  superagent,
  'node:http': nodeHttp,
};

/** A place where an SDK takes options and hands them to its transport with each request. */
export interface PassedOptions {
  on: OptionScope;
  /** The option that holds them, such as `requestInit`. Absent where they stand beside the SDK's own. */
  under?: string;
  /** The transport's options that get through. Absent where all do. */
  only?: string[];
}

/** What is left to say about an SDK. Any field that it gives replaces the inherited one, but for the lists below. */
export interface Sdk
  extends
    Omit<ClientEntry, 'evidence' | 'bounds' | 'failure'>,
    Partial<Pick<ClientEntry, 'evidence' | 'failure'>> {
  /** Its own bounds. They come before those that it passes on, and so do its own decoys. */
  bounds?: Bound[];
  passes?: PassedOptions[];
  /** It throws an error of its own, with the status at these paths. */
  throws?: string[];
}

/** The entry of an SDK that leaves waiting, retrying and failing to a client of the catalog. */
export function sitsOn(name: keyof typeof TRANSPORTS, { passes = [], throws, ...sdk }: Sdk): ClientEntry {
  const transport = TRANSPORTS[name];
  const { defaultTimeout, retries } = transport;
  return {
    evidence: 'ran',
    failure: throws ? { shows: 'throws', status: throws } : transport.failure,
    ...(name === 'fetch' && { usesGlobalDispatcher: true }),
    ...(defaultTimeout && { defaultTimeout }),
    ...(retries && {
      retries: { ...retries, backoffOptions: [], options: passedOn(retries.options, passes) },
    }),
    ...sdk,
    bounds: [
      ...(sdk.bounds ?? []),
      ...passedOn(transport.bounds.filter(isOption), passes).map(keptFromFixes),
    ],
    decoys: [...(sdk.decoys ?? []), ...passedOn(transport.decoys ?? [], passes)],
  };
}

type OptionBound = Extract<Bound, { on: OptionScope }>;

function isOption(bound: Bound): bound is OptionBound {
  return 'on' in bound;
}

/** The options of one request, as they are written in each place from which the SDK passes them on. */
function passedOn<Item extends Pick<Decoy, 'on' | 'option'>>(items: Item[], places: PassedOptions[]): Item[] {
  return places.flatMap(({ on, under, only }) =>
    items
      .filter((item) => item.on === 'call' && (only?.includes(item.option) ?? true))
      .map((item) => ({ ...item, on, option: under ? `${under}.${item.option}` : item.option })),
  );
}

/** A timeout signal on a client would fire once, and fail every later call. */
function keptFromFixes(bound: OptionBound): Bound {
  return bound.mechanism === 'signal-option' && bound.on === 'client'
    ? { ...bound, detectOnly: true }
    : bound;
}
