/** How a call can end, in the terms that the clients' errors and responses use for it. */
export interface CallEnd {
  /** Completes "after …". */
  label: string;
  status?: number;
  /** What some client puts in `code`. */
  codes: string[];
  /** The names and classes of its errors. */
  names: RegExp;
  /** What its messages say. */
  message: string;
}

const withStatus = (status: number, message: string, names: string, ...codes: string[]): CallEnd => ({
  label: `a ${status}`,
  status,
  codes,
  names: new RegExp(`^(Http|HTTP|Response|Status)\\w*Error$|${names}`),
  message: `${status} ${message}`,
});

const NETWORK = /Network|Connection|^(Type|Fetch)Error$/;

export const SUCCESS: CallEnd = { label: 'a success', status: 200, codes: [], names: /$^/, message: '' };

export const TIMEOUT: CallEnd = {
  label: 'a timeout',
  codes: ['ETIMEDOUT', 'ECONNABORTED', 'ESOCKETTIMEDOUT', 'UND_ERR_HEADERS_TIMEOUT'],
  names: /Timeout|^AbortError$|^DOMException$/,
  message: 'timeout timed out aborted',
};

export const RESET: CallEnd = {
  label: 'a dropped connection',
  codes: ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'],
  names: NETWORK,
  message: 'socket hang up, fetch failed, network error',
};

/** After these the server may have done the work. A 503 says that it has not. */
export const AMBIGUOUS_FAILURES: CallEnd[] = [
  TIMEOUT,
  RESET,
  withStatus(500, 'internal server error', 'ServerError', 'ERR_BAD_RESPONSE'),
  withStatus(502, 'bad gateway', 'ServerError', 'ERR_BAD_RESPONSE'),
  withStatus(504, 'gateway timeout', 'ServerError', 'ERR_BAD_RESPONSE'),
];

export const FAILURES: CallEnd[] = [
  ...AMBIGUOUS_FAILURES,
  {
    label: 'a refused connection',
    codes: ['ECONNREFUSED', 'ENOTFOUND'],
    names: NETWORK,
    message: 'fetch failed',
  },
  withStatus(503, 'service unavailable', 'ServerError|Unavailable'),
  withStatus(429, 'too many requests, rate limit', 'RateLimit|TooManyRequests|Throttl'),
  withStatus(401, 'unauthorized', 'Unauthori[sz]ed|Authentication'),
];

/** The members of the usual enums of statuses, in lower case and without underscores. */
export const STATUS_NAMES = new Map([
  ['ok', 200],
  ['badrequest', 400],
  ['unauthorized', 401],
  ['forbidden', 403],
  ['notfound', 404],
  ['conflict', 409],
  ['toomanyrequests', 429],
  ['internalservererror', 500],
  ['badgateway', 502],
  ['serviceunavailable', 503],
  ['gatewaytimeout', 504],
]);

/** The classes that every failure of a client belongs to. */
export const ANY_ERROR = /^(Axios|Request|API)?Error$/;

/** Classes that stand for one kind of failure, so that any other failure is not of them. */
export const PARTICULAR_ERROR =
  /Timeout|Abort|Network|Connection|RateLimit|TooMany|Unauthori|Authentication|NotFound|Validation|Syntax|Zod|^TypeError$/;

/** What the libraries' own tests of an error say about a failed write. */
export const ERROR_TESTS = new Map<string, (end: CallEnd) => boolean>([
  ['isAxiosError', () => true],
  ['isCancel', () => false],
  ['isNetworkError', (end) => end.names === NETWORK],
  ['isNetworkOrIdempotentRequestError', (end) => end.names === NETWORK],
  ['isIdempotentRequestError', () => false],
  ['isSafeRequestError', () => false],
  ['isRetryableError', (end) => end !== TIMEOUT && end.status !== 401],
]);

/** What an attempt calls, or throws, to tell a retry library to give up. */
export const GIVES_UP = /^(bail|AbortError|NonRetr\w+|Unrecoverable\w+)$/;
