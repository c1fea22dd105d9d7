import type { StoreEntry } from '../store-entry';

const ws: StoreEntry = {
  id: 'ws',
  label: 'ws',
  packages: ['ws'],
  versions: '>=7',
  evidence: 'ran',
  kind: 'socket',
  service: 'WebSocket',
  creations: [{ paths: ['', 'WebSocket'], address: 0, options: [1, 2], needsOption: [] }],
  waits: { connect: { limiters: [{ option: 'handshakeTimeout' }] } },
  pileUp: {
    wait: 'connect',
    because: 'the handshake waits for ever on a server that accepts and says nothing',
    falseBounds: [{ option: 'timeout', because: 'is overwritten by ws' }],
    fix: {
      set: [{ option: 'handshakeTimeout', value: '10_000' }],
      isAutomatic: true,
      conditions: ['error-listener'],
    },
  },
  methods: {
    chaining: /on|once|off/,
    closing: /close|terminate/,
    local: /readyState|(add|remove)\w*Listeners?/,
  },
};

const clickhouse: StoreEntry = {
  id: 'clickhouse',
  label: 'ClickHouse',
  packages: ['@clickhouse/client'],
  versions: '>=1',
  evidence: 'ran',
  kind: 'store',
  service: 'ClickHouse',
  creations: [{ paths: ['createClient'], options: [0] }],
  addressOptions: ['url', 'host'],
  pool: { size: [{ option: 'max_open_connections' }], default: 10 },
  waits: {
    pool: { limiters: [] },
    command: { limiters: [{ option: 'request_timeout' }], defaultMs: 30_000 },
  },
};

const ldapts: StoreEntry = {
  id: 'ldapts',
  label: 'ldapts',
  packages: ['ldapts'],
  versions: '>=4',
  evidence: 'ran',
  kind: 'store',
  service: 'LDAP',
  creations: [{ paths: ['Client'], options: [0] }],
  addressOptions: ['url'],
  waits: {
    connect: { limiters: [{ option: 'connectTimeout' }] },
    command: { limiters: [{ option: 'timeout' }] },
  },
  pileUp: {
    wait: 'command',
    because: 'a request waits for ever on a server that has gone silent',
    falseBounds: [{ option: 'connectTimeout', because: 'ends once the socket is open' }],
    fix: {
      set: [
        { option: 'timeout', value: '10_000' },
        { option: 'connectTimeout', value: '5_000' },
      ],
      isAutomatic: true,
      conditions: ['binds-before-use'],
    },
  },
  methods: {
    closing: /unbind/,
    local: /isConnected|startTLS/,
    binding: { method: 'bind', option: 'autoRebind' },
  },
};

export const OTHER_STORES: StoreEntry[] = [ws, clickhouse, ldapts];
