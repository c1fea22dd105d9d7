import type { FrameworkEntry } from '../framework-entry';

const callsOut = true;
const ON_RECORD =
  /(before|after)(Insert|Update|Remove|SoftRemove|Recover|Load|Create|Save|Delete|Destroy|Upsert)/i;

/** Libraries that call back into the project while they serve a request of their own or write a record. */
export const callbacks: FrameworkEntry[] = [
  {
    id: 'model-hooks',
    packages: ['typeorm', 'sequelize', 'sequelize-typescript', '@mikro-orm/core', 'mongoose'],
    callsOut,
    decorators: [{ path: ON_RECORD, kind: 'function' }],
    methods: [{ of: /EventSubscriber|EntitySubscriberInterface/, name: ON_RECORD, kind: 'function' }],
    registrations: [{ path: /.*Schema[(!].*\.(pre|post)|.+\.addHook/, kind: 'function', called: 'hook' }],
  },
  {
    id: 'authentication',
    packages: ['next-auth', '@auth/core', '@auth/express', '@auth/sveltekit', 'better-auth'],
    callsOut,
    registrations: [{ path: /\w*/, kind: 'route', called: 'auth', isNamedByHandler: true }],
  },
  {
    id: 'graphql-servers',
    packages: ['@apollo/server', 'apollo-server', 'apollo-server-express', 'graphql-yoga', 'graphql-ws'],
    callsOut,
    registrations: [
      {
        path: /ApolloServer|startStandaloneServer|expressMiddleware|createYoga|useServer/,
        kind: 'route',
        called: 'graphql',
        isNamedByHandler: true,
      },
    ],
  },
];
