import type { ClientEntry } from '../client-entry';
import { nodeFetch2 } from './node-fetch';

/** On Node these are node-fetch 2. Their types are the browser's, which have no `timeout`. */
export const crossFetch: ClientEntry = {
  ...nodeFetch2,
  id: 'cross-fetch',
  label: 'cross-fetch',
  packages: ['cross-fetch', 'isomorphic-fetch', 'isomorphic-unfetch'],
  versions: '>=3 <5',
  otherVersions: { 'isomorphic-fetch': '>=3 <4', 'isomorphic-unfetch': '>=3 <4' },
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total', detectOnly: true },
  ],
};
