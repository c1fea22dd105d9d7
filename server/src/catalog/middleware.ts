/** How frameworks put code around their routes. The names are of methods, options and decorators. */
export const MIDDLEWARE = {
  /** Wraps the routes that are added after it, under a path if it is given one. */
  adds: 'use',
  /** In these packages that path must match whole, unless it ends in `*`. */
  matchesWholePath: /hono|@hono\/.+/,
  /** Put a router under another, or hand one to a plug-in. */
  mounts: ['use', 'route', 'register'],
  /** A plug-in that is wrapped by this package shares its parent's hooks. */
  sharesScope: /fastify-plugin/,
  /** Adds a hook to every route of its scope, wherever that is added. */
  addsHook: 'addHook',
  /** The hooks that end before the handler starts. A route's options take them too. */
  earlyHooks: ['onRequest', 'preParsing', 'preValidation', 'preHandler'],
  /** A class whose `method` wraps a decorated handler. */
  interceptor: {
    method: 'intercept',
    decorator: 'UseInterceptors',
    combines: 'applyDecorators',
    addsToAll: 'useGlobalInterceptors',
    token: 'APP_INTERCEPTOR',
    provides: 'useClass',
  },
} as const;
