import type { ClientEntry } from '../../client-entry';
import { sitsOn, type Sdk } from '../sits-on';

/** `capture`, `identify` and the like only queue an event, so neither entry lists them. */
const posthogSdk = {
  packages: ['posthog-node'],
  service: 'PostHog',
  clients: [{ path: /PostHog\(\)/, options: 1 }],
} satisfies Partial<Sdk>;

export const posthogFlags: ClientEntry = sitsOn('fetch', {
  ...posthogSdk,
  id: 'posthog-flags',
  versions: '>=4 <6',
  label: 'PostHog flags',
  calls: [{ path: /isFeatureEnabled|getFeatureFlag\w*|getAllFlags\w*/, effect: 'read' }],
  bounds: [
    { mechanism: 'number-option', on: 'client', option: 'featureFlagsRequestTimeoutMs', covers: 'total' },
  ],
  defaultTimeout: { ms: 3_000, covers: 'total' },
  failure: { shows: 'resolves', status: [] },
  parsesBody: true,
});

export const posthogEvents: ClientEntry = sitsOn('fetch', {
  ...posthogSdk,
  id: 'posthog-events',
  versions: '>=4 <6',
  label: 'PostHog events',
  calls: [{ path: /flush(Async)?|shutdown(Async)?|\w+Immediate/, effect: 'write' }],
  bounds: [{ mechanism: 'number-option', on: 'client', option: 'requestTimeout', covers: 'total' }],
  defaultTimeout: { ms: 10_000, covers: 'total' },
  retries: {
    attempts: 4,
    afterTimeout: true,
    backoff: { firstMs: 3_000, factor: 1 },
    backoffOptions: ['fetchRetryDelay'],
    options: [{ on: 'client', option: 'fetchRetryCount', counts: 'retries' }],
  },
  throws: ['response.status'],
});
