import type { ClientEntry } from '../client-entry';
import { lacking } from './earlier';

export const needle: ClientEntry = {
  id: 'needle',
  label: 'needle',
  packages: ['needle'],
  versions: '>=3.3 <5',
  evidence: 'ran',
  clients: [{ path: /(?:)/ }],
  calls: [
    // Only these two may leave out the data.
    { path: /(?:)/, firstArgument: /get|head/i, argumentCount: 3, url: 1, options: 2, effect: 'by-method' },
    { path: /(?:)/, url: 1, options: 3, filler: 'null', effect: 'by-method' },
    { path: /get|head/, url: 0, options: 1, effect: 'by-method', returns: 'handle' },
    {
      path: /post|put|patch|delete/,
      url: 0,
      options: 2,
      filler: 'null',
      effect: 'by-method',
      returns: 'handle',
    },
    { path: /request/, url: 1, options: 3, filler: 'null', effect: 'by-method', returns: 'handle' },
  ],
  bounds: [
    { mechanism: 'signal-option', on: 'call', option: 'signal' },
    { mechanism: 'number-option', on: 'call', option: 'response_timeout', covers: 'headers' },
    {
      mechanism: 'setter',
      member: 'defaults',
      style: 'call',
      within: 'response_timeout',
      covers: 'headers',
      detectOnly: true,
    },
  ],
  decoys: [
    { on: 'call', option: 'timeout', because: 'covers only connecting' },
    { on: 'call', option: 'open_timeout', because: 'covers only connecting' },
    { on: 'call', option: 'read_timeout', because: 'starts only once the headers have come' },
  ],
  parsesBody: true,
  failure: { shows: 'resolves', status: ['statusCode'] },
};

export const needle2: ClientEntry = {
  ...lacking(needle, { signal: '3.3' }),
  id: 'needle-2',
  versions: '>=2 <3.3',
};
