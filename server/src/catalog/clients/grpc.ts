import type { ClientEntry } from '../client-entry';

export const grpc: ClientEntry = {
  id: 'grpc',
  label: 'gRPC',
  packages: ['@grpc/grpc-js', 'grpc'],
  versions: '>=1 <2',
  evidence: 'ran',
  clients: [
    {
      path: /(Client|(makeGenericClientConstructor|makeClientConstructor)\(\)|loadPackageDefinition\(\)(\.[\w*]+)+)\(\)/,
      address: 0,
      options: 2,
    },
  ],
  calls: [
    {
      path: /make(Unary|ServerStream)Request/,
      options: 4,
      optionsFloat: { from: 4 },
      streamsByHandle: true,
      metadataClass: 'Metadata',
      effect: 'unknown',
      returns: 'handle',
    },
    // Metadata may come before the options, but `undefined` in its place is refused.
    {
      path: /\w+/,
      options: 1,
      optionsFloat: { from: 1 },
      streamsByHandle: true,
      metadataClass: 'Metadata',
      effect: 'unknown',
      returns: 'handle',
    },
  ],
  localCalls: /close|getChannel|waitForReady|toString/,
  bounds: [
    { mechanism: 'deadline-option', option: 'deadline' },
    { mechanism: 'transport-option', on: 'client', option: 'interceptors' },
    { mechanism: 'transport-option', on: 'client', option: 'grpc\\.service_config' },
  ],
  decoys: [
    { on: 'call', option: 'timeout', because: 'is ignored by gRPC, which takes a deadline' },
    { on: 'client', option: 'deadline', because: 'is ignored on a client: each call needs its own' },
  ],
  failure: { shows: 'callback', status: ['code'] },
};
