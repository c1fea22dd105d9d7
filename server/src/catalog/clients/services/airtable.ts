import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const airtable: ClientEntry = sitsOn('node-fetch-2', {
  id: 'airtable',
  versions: '>=0.12 <0.13',
  label: 'Airtable',
  packages: ['airtable'],
  service: 'api.airtable.com',
  clients: [{ path: /\(\)/, options: 0 }],
  types: /(Airtable\.)?(Base|Table)/,
  // A base is called with a table's name, and `select` only builds a query.
  calls: [
    {
      path: /(base\(\))?(\(\)\.|\.?table\(\)\.)?(find|select\(\)\.(all|firstPage|eachPage))/,
      effect: 'read',
    },
    { path: /(base\(\)\.)?makeRequest/, options: 0, effect: 'by-method' },
    { path: /(base\(\))?(\(\)\.|\.?table\(\)\.)?(create|update|replace|destroy)/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'requestTimeout', covers: 'headers' }],
  defaultTimeout: { ms: 300_000, covers: 'headers' },
  throws: ['statusCode'],
});
