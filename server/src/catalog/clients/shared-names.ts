/** Errors of the transports that many clients are built on, and pass on as they are. */
export const TRANSPORT_ERRORS = /axios|^TypeError$/i;

/** Types of options that declare a `signal`. */
export const TYPES_WITH_SIGNAL =
  /^(RequestInit|(Internal|Raw)?AxiosRequestConfig|RequestOptions|HttpHandlerOptions)$/;

/** Code that changes the global fetch, each with a word that its file must hold. */
export const PATCHES_FETCH: [word: string, pattern: RegExp][] = [
  [
    'fetch',
    /\bglobal(This)?\b[^\n=]*\bfetch['"\]]*\s*=[^=]|\(\s*global(This)?\s*,[^)]*\bfetch\b|['"]fetch-intercept['"]/,
  ],
  ['setGlobalDispatcher', /setGlobalDispatcher\((?!\s*new \w*Agent\((?![^;]*\.compose\())/],
];

/** The methods that HTTP clients retry as readily as a read. */
export const IDEMPOTENT_WRITES = ['PUT', 'DELETE'];
