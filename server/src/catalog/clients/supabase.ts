import type { Bound, CallForm, ClientEntry } from '../client-entry';
import { FETCH_DEFAULT } from './fetch';

const customFetch: Bound = { mechanism: 'transport-option', on: 'client', option: 'global.fetch' };

const query = { returns: 'lazy-builder' } satisfies Partial<CallForm>;

/** Auth and storage have no timeout of their own. */
const untimed = {
  bounds: [customFetch],
  decoys: [{ on: 'client', option: 'db.timeout', because: 'covers only database queries' }],
} satisfies Partial<CallForm>;

export const supabase: ClientEntry = {
  id: 'supabase',
  label: 'Supabase',
  packages: ['@supabase/supabase-js', '@supabase/ssr'],
  evidence: 'ran',
  service: 'Supabase',
  clients: [{ path: /(createClient|createServerClient|SupabaseClient)\(\)/, address: 0, options: 2 }],
  derivations: [{ path: /schema\(\)/ }],
  calls: [
    {
      ...query,
      path: /from\(\)\.select/,
      effect: 'read',
      retries: {
        attempts: 4,
        afterTimeout: false,
        options: [],
        backoff: { firstMs: 1_000, factor: 2, maxMs: 30_000 },
        retryAfter: 'before-retry',
      },
    },
    { ...query, path: /from\(\)\.(insert|update|upsert|delete)/, effect: 'write' },
    { ...query, path: /rpc/, effect: 'unknown' },
    {
      path: /functions\.invoke/,
      options: 1,
      effect: 'unknown',
      bounds: [
        { mechanism: 'number-option', on: 'call', option: 'timeout', covers: 'total' },
        { mechanism: 'signal-option', on: 'call', option: 'signal' },
        customFetch,
      ],
      decoys: untimed.decoys,
    },
    { ...untimed, path: /storage\.from\(\)\.(upload\w*|update)/, effect: 'write', operation: 'upload' },
    { ...untimed, path: /storage\.from\(\)\.download/, effect: 'read', operation: 'download' },
    {
      ...untimed,
      path: /(storage(\.from\(\))?|auth(\.\w+)*)\.((get|list|createSignedUrl)\w*|exists|info)/,
      effect: 'read',
    },
    { ...untimed, path: /(storage(\.from\(\))?|auth(\.\w+)*)\.\w+/, effect: 'write' },
  ],
  localCalls:
    /storage\.from|.*\.getPublicUrl|auth\.(onAuthStateChange|getSession|signInWithOAuth|(start|stop)AutoRefresh)/,
  bounds: [
    { mechanism: 'chained', method: 'abortSignal', takes: 'signal' },
    { mechanism: 'number-option', on: 'client', option: 'db.timeout', covers: 'headers' },
    customFetch,
  ],
  defaultTimeout: FETCH_DEFAULT,
  failure: { shows: 'resolves', status: ['status', 'error.status', 'error.context.status'] },
};
