import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const yahooFinance: ClientEntry = sitsOn('fetch', {
  id: 'yahoo-finance',
  versions: '>=3 <4',
  label: 'yahoo-finance2',
  packages: ['yahoo-finance2'],
  service: 'Yahoo Finance',
  // In version 2 the import is the client.
  clients: [{ path: /\(\)/, options: 0 }, { path: /(?:)/ }],
  calls: [
    {
      path: /search|quote(Summary|Combine)?|chart|historical|options|insights|fundamentalsTimeSeries|recommendationsBySymbol|trendingSymbols|screener/,
      options: 2,
      effect: 'read',
    },
  ],
  passes: [{ on: 'call', under: 'fetchOptions', only: ['signal', 'timeout'] }],
  bounds: [{ mechanism: 'transport-option', on: 'client', option: 'fetch' }],
  throws: ['code'],
});
