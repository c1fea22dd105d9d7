/** A place where one package's code is handed to another, which runs it while a request waits. */
export type Handover = ({ method: RegExp; argument: number } | { option: string }) & {
  /** Only code from these packages counts. */
  from?: RegExp;
  /** Only a call into these packages counts. */
  to?: RegExp;
};

export const HANDOVERS: readonly Handover[] = [
  { method: /register/, argument: 0, from: /.*fastify.*/ },
  { method: /(jwt|compact|flattened|general)Verify/, argument: 1, from: /jose/ },
  { option: 'store', to: /express-(session|rate-limit|slow-down)|koa-session/ },
  { option: 'secret', from: /jwks-rsa/ },
  { option: 'secretOrKeyProvider', from: /jwks-rsa/ },
];
