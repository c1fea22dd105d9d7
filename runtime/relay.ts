import { once } from 'node:events';
import { readlinkSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { type Address, LOOPBACK, parseAddress } from './addresses';
import { claimName } from './aim';
import { beginsLogin, isOnlyHandshake } from './openings';

export type Fault = { kind: 'hang' | 'down' } | { kind: 'slow'; delayMs: number };

/** Stands between a service and one dependency from the start, since a connection that is open cannot be taken over. */
export class Relay {
  private fault: Fault | undefined;
  private readonly servers: net.Server[] = [];
  private readonly links = new Set<net.Socket>();
  /** Both ends of a connection to each port. They keep the port from being handed out once its server has closed. */
  private readonly keepers = new Set<net.Socket>();

  constructor(private readonly runFolder: string) {}

  /** Gives the ports. */
  async listen(count: number): Promise<number[]> {
    const ports: number[] = [];
    while (ports.length < count) {
      const server = net.createServer({ allowHalfOpen: true, noDelay: true }).listen(0, LOOPBACK);
      this.servers.push(server);
      await once(server, 'listening');
      const { port } = server.address() as net.AddressInfo;
      track(this.keepers, net.connect(port, LOOPBACK));
      track(this.keepers, (await once(server, 'connection'))[0] as net.Socket);
      server.on('connection', (client) => this.link(client, this.addressBehind(port)));
      ports.push(port);
    }
    return ports;
  }

  /** There is no way back: a client would resend what was held, and so deliver it. */
  strike(fault: Fault): void {
    this.fault = fault;
    if (fault.kind !== 'down') return;
    this.servers.forEach((server) => server.close());
    this.links.forEach((socket) => socket.destroy());
  }

  close(): void {
    this.strike({ kind: 'down' });
    this.keepers.forEach((socket) => socket.destroy());
  }

  private addressBehind(port: number): Address | undefined {
    try {
      return parseAddress(readlinkSync(path.join(this.runFolder, claimName(port))));
    } catch {
      return undefined;
    }
  }

  private link(client: net.Socket, to: Address | undefined): void {
    if (!to) return void client.destroy();
    const upstream = net.connect({ ...to, allowHalfOpen: true, noDelay: true, autoSelectFamily: true });
    [client, upstream].forEach((socket) => track(this.links, socket));
    let isShakingHands = true;
    let isLoggingIn = true;
    let isHeld = false;

    client.on('data', (bytes) => {
      // A server that hangs still shakes hands, and a handshake carries no request.
      isShakingHands &&= isOnlyHandshake(bytes);
      isLoggingIn &&= beginsLogin(bytes);
      isHeld ||= this.fault?.kind === 'hang' && !isShakingHands;
      if (!isHeld) pass(bytes, client, upstream);
    });
    client.on('end', () => (isHeld ? client.destroy() : upstream.end()));
    client.on('close', () => upstream.destroy());

    // Answers are slowed and not requests, since a server closes a connection that seems idle.
    let delivered = Promise.resolve();
    let delayed = 0;
    const deliver = (step: () => void, delayMs = 0): void => {
      if (isHeld) return;
      if (delayed === 0 && delayMs === 0) return step();
      delayed++;
      const due = new Promise((resolve) => setTimeout(resolve, delayMs).unref());
      delivered = Promise.all([delivered, due]).then(() => {
        delayed--;
        step();
      });
    };
    upstream.on('data', (bytes) =>
      deliver(
        () => pass(bytes, upstream, client),
        this.fault?.kind === 'slow' && !isShakingHands && !isLoggingIn ? this.fault.delayMs : 0,
      ),
    );
    upstream.on('end', () => deliver(() => client.end()));
    upstream.on('error', () => deliver(() => client.destroy()));
  }
}

function pass(bytes: Buffer, from: net.Socket, to: net.Socket): void {
  if (to.write(bytes) || from.isPaused()) return;
  from.pause();
  to.once('drain', () => from.resume());
}

function track(sockets: Set<net.Socket>, socket: net.Socket): void {
  sockets.add(socket);
  // A `close` follows every error.
  socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
}
