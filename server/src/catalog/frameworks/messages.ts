import type { FrameworkEntry, Registration } from '../framework-entry';

const callsOut = true;
const job = (path: RegExp, more?: Partial<Registration>): Registration => ({ path, kind: 'job', ...more });
const listener = { kind: 'route', called: 'on' } as const;

/** Libraries that run a handler for each message that a broker, a socket or a bot receives. */
export const messages: FrameworkEntry[] = [
  {
    id: 'amqplib',
    packages: ['amqplib', 'amqp-connection-manager'],
    callsOut,
    registrations: [job(/.+\.consume/)],
  },
  {
    id: 'kafkajs',
    packages: ['kafkajs', '@confluentinc/kafka-javascript'],
    callsOut,
    properties: [{ key: /eachMessage|eachBatch/, kind: 'job' }],
  },
  {
    id: 'sqs-consumer',
    packages: ['sqs-consumer'],
    callsOut,
    registrations: [job(/Consumer(\.create)?/)],
  },
  {
    id: 'subscriptions',
    packages: ['@google-cloud/pubsub', 'ioredis', 'redis', 'mqtt', 'nats', '@azure/service-bus', 'pg'],
    callsOut,
    registrations: [job(/.+\.on/, { event: /p?message|notification/ }), job(/.+\.[ps]?[sS]ubscribe/)],
  },
  {
    id: 'socket-servers',
    packages: ['socket.io', 'ws'],
    callsOut,
    registrations: [
      { path: /.*(Server|Namespace|Socket!).*\.(on|once)/, ...listener },
      { path: /.+\.on/, event: /message|connection/, ...listener },
      { path: /.*(Server|Namespace).*\.use/, kind: 'route' },
    ],
  },
  {
    id: 'grpc',
    packages: ['@grpc/grpc-js', 'nice-grpc', '@connectrpc/connect'],
    callsOut,
    registrations: [
      { path: /.+\.(addService|add|service|rpc)/, kind: 'route', called: 'rpc', isNamedByHandler: true },
    ],
  },
  {
    id: 'mcp',
    packages: ['@modelcontextprotocol/sdk'],
    callsOut,
    registrations: [
      { path: /.*Server[(!].*\.(tool|registerTool)/, kind: 'route', called: 'tool' },
      { path: /.*Server[(!].*\.((register)?([rR]esource|[pP]rompt)|setRequestHandler)/, ...listener },
    ],
  },
  {
    id: 'bots',
    packages: ['discord.js', 'telegraf', 'grammy', 'node-telegram-bot-api', '@slack/bolt', 'probot'],
    callsOut,
    registrations: [
      { path: /.+\.(on|once)/, event: /ready|clientReady/, kind: 'start-up' },
      {
        path: /.*[)!>]\.(on|onText|command|hears|action|event|message|view|shortcut|callbackQuery)/,
        ...listener,
      },
    ],
  },
  {
    id: 'meteor',
    packages: ['meteor/meteor'],
    callsOut,
    registrations: [
      { path: /Meteor\.methods/, kind: 'route', called: 'method', isNamedByHandler: true },
      { path: /Meteor\.startup/, kind: 'start-up' },
    ],
  },
];
