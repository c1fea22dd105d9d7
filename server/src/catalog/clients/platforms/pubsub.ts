import type { Bound, ClientEntry } from '../../client-entry';

const deadline = { covers: 'total', spansAttempts: true } as const;
const PUBLISH_BOUNDS: Bound[] = [
  { ...deadline, mechanism: 'number-option', on: 'client', option: 'gaxOpts.timeout' },
  {
    mechanism: 'setter',
    member: 'setPublishOptions',
    style: 'call',
    within: 'gaxOpts.timeout',
    covers: 'total',
    detectOnly: true,
  },
];
/** The options follow a name, settings or both, and a callback may follow them. */
const administration = {
  options: 0,
  optionsFloat: { from: 0 },
  bounds: [
    { ...deadline, mechanism: 'number-option', on: 'call', option: 'timeout', detectOnly: true } as const,
  ],
};

export const pubsub: ClientEntry = {
  id: 'pubsub',
  versions: '>=4 <6',
  label: 'Google Pub/Sub',
  packages: ['@google-cloud/pubsub'],
  evidence: 'ran',
  service: 'Google Pub/Sub',
  clients: [{ path: /PubSub\(\)|\(\)/ }],
  derivations: [
    { path: /topic\(\)/, options: 1 },
    { path: /subscription\(\)|(createTopic|get|create)\(\)\.(0|\*)/ },
  ],
  makersWithoutOptions: /(?!topic$).*/,
  types: /Topic|Subscription/,
  typesDiffer: true,
  calls: [
    { path: /publish(Message|JSON)?/, effect: 'write' },
    { ...administration, path: /get(Metadata|Topics|Subscriptions|Snapshots)?|exists/, effect: 'read' },
    { ...administration, path: /create\w*|delete|setMetadata|seek|modifyPushConfig/, effect: 'write' },
  ],
  bounds: PUBLISH_BOUNDS,
  remedy: 'pass { timeout } to the call, or { gaxOpts: { timeout } } to topic() for publishing',
  defaultTimeout: { ms: 60_000, covers: 'total' },
  failure: { shows: 'throws', status: ['code'] },
};
