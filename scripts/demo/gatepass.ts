import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

export interface RunningGatepass {
  gatewayUrl: string;
  bankUrl: string;
  stop(): void;
}

/** Each needs the address of the one before it. */
const SERVICES = ['bank', 'payments', 'booking', 'gateway'];

/** Starts a copy of the example, each service in a process of its own on a free loopback port. */
export async function startGatepass(folder: string): Promise<RunningGatepass> {
  const children: ChildProcess[] = [];
  const stop = (): void => children.forEach((child) => child.kill());
  const addresses: Record<string, string> = {};
  for (const name of SERVICES) {
    const child = spawn(process.execPath, ['--import', 'tsx', `${name}/server.ts`], {
      cwd: folder,
      env: { ...process.env, ...addresses, PORT: '0' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    children.push(child);
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'exit')]);
    const url = /http:\S+/.exec(String(line))?.[0];
    if (!url) {
      stop();
      throw new Error(`Gatepass's ${name} did not start.`);
    }
    addresses[`${name.toUpperCase()}_URL`] = url;
  }
  return { gatewayUrl: `${addresses.GATEWAY_URL}`, bankUrl: `${addresses.BANK_URL}`, stop };
}
