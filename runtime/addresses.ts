export const LOOPBACK = '127.0.0.1';

export interface Address {
  /** In lower case. An IPv6 address has no brackets. */
  host: string;
  port: number;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };

export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1)$/.test(host);
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** From a URL or `host:port`. The port is 0 where neither the text nor its scheme gives one. */
export function parseAddress(text: string): Address | undefined {
  const written = text.includes('://') ? text : `tcp://${text}`;
  if (!URL.canParse(written)) return undefined;
  const { protocol, hostname, port } = new URL(written);
  const host = hostname.replaceAll(/[[\]]/g, '').toLowerCase();
  return host ? { host, port: Number(port) || (DEFAULT_PORTS[protocol] ?? 0) } : undefined;
}

/** A name for this machine may resolve to any of its loopback addresses. */
export function isSameHost(first: string, second: string): boolean {
  const isName = first === 'localhost' || second === 'localhost';
  return first === second || (isName && isLoopback(first) && isLoopback(second));
}
