import type { Bound, CallForm, ClientEntry } from '../client-entry';
import { lacking } from './earlier';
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
  versions: '>=2.102 <3',
  versionedBy: '@supabase/supabase-js',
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

const unretried: ClientEntry = {
  ...supabase,
  evidence: 'read',
  calls: supabase.calls.map((form) => ({ ...form, retries: undefined })),
};

export const EARLIER_SUPABASE: ClientEntry[] = [
  { ...unretried, id: 'supabase-2.94', versions: '>=2.94 <2.102' },
  { ...lacking(unretried, { 'db.timeout': '2.94' }), id: 'supabase-2.81', versions: '>=2.81 <2.94' },
  {
    ...lacking(unretried, { 'db.timeout': '2.94', timeout: '2.81' }),
    id: 'supabase-2.58',
    versions: '>=2.58 <2.81',
  },
  {
    ...lacking(unretried, { 'db.timeout': '2.94', timeout: '2.81', signal: '2.58' }),
    id: 'supabase-2',
    versions: '>=2 <2.58',
    evidence: 'ran',
  },
];
