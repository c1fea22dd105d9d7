import type { AddressInfo } from 'node:net';
import type { Express } from 'express';

/** Serves on loopback, at the port in PORT, and prints the address. */
export function listen(name: string, app: Express): void {
  const server = app.listen(Number(process.env.PORT ?? 0), '127.0.0.1', (error) => {
    if (error) throw error;
    console.log(`${name} listens on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
}
