import type { Bound, ClientEntry } from '../client-entry';
import { aws, awsBefore910 } from './aws';

/** An upload is given a client as its `client` option, and sends its requests through that. */
function throughClient({
  bounds,
  decoys = [],
  failure,
}: ClientEntry): Pick<ClientEntry, 'bounds' | 'decoys' | 'failure'> {
  return {
    bounds: bounds.flatMap((bound): Bound[] =>
      bound.mechanism === 'number-option' && bound.on === 'client'
        ? [
            {
              ...bound,
              option: `client.${bound.option}`,
              needs: bound.needs && `client.${bound.needs}`,
              detectOnly: true,
            },
          ]
        : [],
    ),
    decoys: decoys.map((decoy) => ({ ...decoy, option: `client.${decoy.option}` })),
    failure,
  };
}

function upload(base: ClientEntry): ClientEntry {
  const inherited = throughClient(base);
  return {
    ...inherited,
    id: `${base.id}-upload`,
    label: 'AWS multipart upload',
    packages: ['@aws-sdk/lib-storage'],
    versions: base.versions,
    evidence: 'ran',
    service: 'AWS s3',
    addressOptions: ['client.endpoint'],
    clients: [{ path: /Upload\(\)/, options: 0 }],
    derivations: [{ path: /on\(\)/ }],
    calls: [{ path: /done/, effect: 'write', operation: 'upload' }],
    bounds: [...inherited.bounds, { mechanism: 'transport-option', on: 'client', option: 'abortController' }],
    retries: {
      attempts: 3,
      afterTimeout: true,
      options: [{ on: 'client', option: 'client.maxAttempts', counts: 'attempts' }],
    },
  };
}

export const awsUpload: ClientEntry = upload(aws);
export const awsUploadBefore910: ClientEntry = upload(awsBefore910);
