import type { Bound, ClientEntry, OptionScope } from '../client-entry';
import { aws, awsBefore910 } from './aws';

/** Uploads, paginators and waiters are given a client as their `client` option, and send their requests through that. */
function throughClient(
  { bounds, decoys = [], retries, failure }: ClientEntry,
  on: OptionScope,
): Pick<ClientEntry, 'bounds' | 'decoys' | 'retries' | 'failure' | 'sendsThrough'> {
  return {
    sendsThrough: {
      on,
      option: 'client',
      bound: bounds.find(({ mechanism }) => mechanism === 'number-option'),
    },
    bounds: bounds.flatMap((bound): Bound[] =>
      bound.mechanism === 'number-option' && bound.on === 'client'
        ? [
            {
              ...bound,
              on,
              option: `client.${bound.option}`,
              needs: bound.needs && `client.${bound.needs}`,
              detectOnly: true,
            },
          ]
        : [],
    ),
    decoys: decoys.map((decoy) => ({ ...decoy, on, option: `client.${decoy.option}` })),
    retries: retries && {
      ...retries,
      options: [{ on, option: 'client.maxAttempts', counts: 'attempts' }],
      backoffOptions: ['client.retryStrategy'],
    },
    failure,
  };
}

function upload(base: ClientEntry): ClientEntry {
  const inherited = throughClient(base, 'client');
  return {
    ...inherited,
    id: `${base.id}-upload`,
    label: 'AWS multipart upload',
    packages: ['@aws-sdk/lib-storage'],
    versions: base.versions,
    alsoWith: base.alsoWith,
    evidence: 'ran',
    service: 'AWS s3',
    addressOptions: ['client.endpoint'],
    clients: [{ path: /Upload\(\)/, options: 0 }],
    derivations: [{ path: /on\(\)/ }],
    calls: [{ path: /done/, effect: 'write', operation: 'upload' }],
    bounds: [...inherited.bounds, { mechanism: 'transport-option', on: 'client', option: 'abortController' }],
  };
}

function paginator(base: ClientEntry): ClientEntry {
  const inherited = throughClient(base, 'call');
  return {
    ...inherited,
    id: `${base.id}-paginator`,
    label: 'AWS paginator or waiter',
    packages: base.packages,
    versions: base.versions,
    alsoWith: base.alsoWith,
    evidence: 'read',
    service: base.service,
    clients: [{ path: /(?:)/ }],
    // A signal goes in the third argument.
    calls: [
      { path: /paginate\w+/, options: 0, optionsFloat: { from: 0 }, effect: 'read', returns: 'iterable' },
      // A waiter looks at its `maxWaitTime` and its signal only between polls.
      {
        path: /wait(Until|For)\w+/,
        options: 0,
        effect: 'read',
        bounds: inherited.bounds,
        decoys: [
          ...(inherited.decoys ?? []),
          { on: 'call', option: 'abortSignal', because: 'is looked at only between polls' },
        ],
      },
    ],
    bounds: [
      ...inherited.bounds,
      { mechanism: 'signal-option', on: 'call', option: 'abortSignal', detectOnly: true },
    ],
  };
}

export const awsPaginator: ClientEntry = paginator(aws);
export const awsPaginatorBefore910: ClientEntry = paginator(awsBefore910);
export const awsUpload: ClientEntry = upload(aws);
export const awsUploadBefore910: ClientEntry = { ...upload(awsBefore910), evidence: 'read' };
