/** One thing that a service did, whoever saw it. Observations may come in any order, and more than once. */
export interface Observation {
  /** A `wait` is a query or the like, which is not own work. An `other` only links a call to its request. */
  kind: 'request' | 'job' | 'call' | 'wait' | 'other';
  service: string;
  trace: string;
  id: string;
  parent?: string;
  startMs: number;
  durationMs: number;
  hasFailed?: boolean;
  method?: string;
  /** A request's pattern, or a job's queue. */
  route?: string;
  /** With no query string. */
  path?: string;
  /** In lower case, with its port unless that is 80 or 443. */
  host?: string;
  /** Where a call was made. The file may be under any root. */
  source?: { file: string; line: number };
  /** A recording knows more: the key of the call's expression, or `UNKNOWN_CALL` for one that the review lacks. */
  madeBy?: string;
  /** The share of its like that were kept, where the sampler says so. */
  sampleRate?: number;
}

export const UNKNOWN_CALL = '';

/** Why nothing was imported, for the user. */
export class ImportRefused extends Error {
  /** `choices` are the services in the traces, where the user has to say which are the project's. */
  constructor(
    message: string,
    readonly choices?: string[],
  ) {
    super(message);
  }
}
