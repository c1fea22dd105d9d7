import { once } from 'node:events';
import net from 'node:net';
import { createInterface } from 'node:readline';
import { BSON } from 'mongodb';
import { WebSocketServer } from 'ws';
import type { RealServer } from './real-servers';

// Each of these speaks just enough of its protocol for a client to count as healthy.

async function listen(serve: (socket: net.Socket) => void): Promise<RealServer> {
  const server = net.createServer((socket) => serve(socket.on('error', () => {}).unref()));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { port: (server.address() as net.AddressInfo).port, stop: async () => void server.close() };
}

/** Answers each whole message. `lengthOf` is given at least `shortest` bytes. */
function answering(
  socket: net.Socket,
  shortest: number,
  lengthOf: (start: Buffer) => number,
  answer: (message: Buffer) => Buffer | undefined,
) {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= shortest && pending.length >= lengthOf(pending)) {
      const length = lengthOf(pending);
      const reply = answer(pending.subarray(0, length));
      pending = pending.subarray(length);
      if (reply) socket.write(reply);
    }
  });
}

const [OP_REPLY, OP_QUERY, OP_MSG] = [1, 2004, 2013];

/** Says yes to every command but `stall`, which it never answers. */
export function startMongo() {
  const yes = BSON.serialize({
    ok: 1,
    ismaster: true,
    isWritablePrimary: true,
    minWireVersion: 0,
    maxWireVersion: 21,
  });
  const answer = (message: Buffer) => {
    if (message.includes('stall')) return undefined;
    const isLegacy = message.readInt32LE(12) === OP_QUERY;
    const head = Buffer.alloc(isLegacy ? 36 : 21);
    head.writeInt32LE(head.length + yes.length, 0);
    head.writeInt32LE(message.readInt32LE(4), 8);
    head.writeInt32LE(isLegacy ? OP_REPLY : OP_MSG, 12);
    if (isLegacy) head.writeInt32LE(1, 32);
    return Buffer.concat([head, yes]);
  };
  return listen((socket) => answering(socket, 4, (start) => start.readInt32LE(0), answer));
}

const LDAP = { bind: 0x60, bound: 0x61, search: 0x63, searched: 0x65, success: 0, noAccess: 50 };

/** A search succeeds only on a connection that has bound. Messages must be under 128 bytes. */
export function startLdap() {
  return listen((socket) => {
    let isBound = false;
    const answer = (message: Buffer) => {
      const [id, operation] = [message[4]!, message[5]];
      if (operation !== LDAP.bind && operation !== LDAP.search) return undefined;
      isBound ||= operation === LDAP.bind;
      const kind = operation === LDAP.bind ? LDAP.bound : LDAP.searched;
      return Buffer.from([
        0x30,
        12,
        2,
        1,
        id,
        kind,
        7,
        10,
        1,
        isBound ? LDAP.success : LDAP.noAccess,
        4,
        0,
        4,
        0,
      ]);
    };
    answering(socket, 2, (start) => 2 + start[1]!, answer);
  });
}

/** For the class and method of a request, those of its answer and its fields, in hexadecimal. */
const AMQP_ANSWERS: Record<string, string> = {
  greeting: '000a000a' + '0009' + '00000000' + '00000005504c41494e' + '00000005656e5f5553',
  '000a000b': '000a001e' + '0000' + '00020000' + '0000',
  '000a0028': '000a0029' + '00',
  '0014000a': '0014000b' + '00000000',
};

/** Completes the handshake, and opens channels. */
export function startAmqp() {
  const isGreeting = (bytes: Buffer) => bytes.toString('latin1', 0, 4) === 'AMQP';
  const answer = (message: Buffer) => {
    const known = AMQP_ANSWERS[isGreeting(message) ? 'greeting' : message.toString('hex', 7, 11)];
    if (!known) return undefined;
    const head = Buffer.from([1, 0, isGreeting(message) ? 0 : message[2]!, 0, 0, 0, known.length / 2]);
    return Buffer.concat([head, Buffer.from(`${known}ce`, 'hex')]);
  };
  return listen((socket) =>
    answering(socket, 8, (start) => 8 + (isGreeting(start) ? 0 : start.readUInt32BE(3)), answer),
  );
}

/** Answers pings, and each request with an empty message. */
export function startNats() {
  return listen((socket) => {
    socket.write('INFO {"version":"2.9.0","proto":1,"max_payload":1024}\r\n');
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const [verb, , inbox] = line.split(' ');
        if (verb === 'PING') socket.write('PONG\r\n');
        if (verb === 'PUB') socket.write(`MSG ${inbox} 1 0\r\n\r\n`);
      });
  });
}

export async function startEcho(): Promise<RealServer> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) =>
    socket.on('error', () => {}).on('message', (data) => socket.send(data)),
  );
  await once(server, 'listening');
  return { port: (server.address() as net.AddressInfo).port, stop: async () => server.close() };
}
