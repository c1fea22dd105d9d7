/** A framework that sends equal reads once in each render, unless they have a signal. */
export const MEMOIZED_RENDER = {
  package: 'next',
  client: 'fetch',
  methods: ['GET', 'HEAD'],
  /** No render holds two of these. */
  page: /\/app\/(.+\/)?page\.\w+$/,
  aroundPages: /\/app\/(.+\/)?(layout|template|default)\.\w+$/,
  /** Functions that share the result of the function that they are given. */
  caches: /^(cache|unstable_cache)$/,
  cacheDirective: /^use cache\b/,
};
