import type { ClientEntry } from '../../client-entry';
import { sitsOn } from '../sits-on';

export const gitlab: ClientEntry = sitsOn('fetch', {
  id: 'gitlab',
  versions: '>=42 <44',
  label: 'GitLab',
  packages: ['@gitbeaker/rest', '@gitbeaker/core'],
  service: 'GitLab',
  // Each resource, such as Projects, is a client too.
  clients: [{ path: /(Gitlab|[A-Z]\w+s|Search)\(\)/, options: 0 }],
  calls: [
    // One timeout spans all the pages of a list.
    { path: /([A-Z]\w+\.)?(all|showArchive|download)\w*/, effect: 'read', operation: 'download' },
    { path: /([A-Z]\w+\.)?(show|search|compare)\w*/, effect: 'read' },
    { path: /([A-Z]\w+\.)?(upload|import|publish)\w*/, effect: 'write', operation: 'upload' },
    { path: /[A-Z]\w+\.\w+|(create|edit|remove)\w*/, effect: 'write' },
  ],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'queryTimeout', covers: 'total' }],
  decoys: [
    { on: 'client', option: 'requestTimeout', because: 'is ignored by Gitbeaker, which takes queryTimeout' },
  ],
  defaultTimeout: { ms: 300_000, covers: 'total' },
  throws: ['cause.response.status'],
});
