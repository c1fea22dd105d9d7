import { execFile, execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export interface RealServer {
  port: number;
  stop(): Promise<void>;
}

export const POSTGRES_USER = 'seawall';
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export async function startRedis(): Promise<RealServer> {
  const program = programNamed('redis-server', 'redis-server');
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-redis-'));
  const options = (port: number) => ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''];
  return serve(program, options, /Ready to accept connections/, { cwd: folder });
}

export async function startPostgres(): Promise<RealServer> {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = versions.toReversed().map((version) => `${DEBIAN_POSTGRES}/${version}/bin`);
  const initdb = programNamed('initdb', 'postgresql', folders);
  const folder = mkdtempSync(path.join(tmpdir(), 'seawall-postgres-'));
  const user = unprivilegedUser();
  if (user) chownSync(folder, user.uid, user.gid);
  const how = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  await promisify(execFile)(initdb, ['-D', folder, '-U', POSTGRES_USER, '-A', 'trust', '--no-sync'], how);
  const settings = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'max_connections=400',
    'fsync=off',
  ];
  const options = (port: number) => [
    '-D',
    folder,
    '-p',
    `${port}`,
    ...settings.flatMap((each) => ['-c', each]),
  ];
  return serve(path.join(path.dirname(initdb), 'postgres'), options, /ready to accept connections/, how);
}

export function programNamed(name: string, debianPackage: string, folders: string[] = []): string {
  const found = [...folders, ...(process.env.PATH ?? '').split(path.delimiter)]
    .map((folder) => path.join(folder, name))
    .find(existsSync);
  if (found) return found;
  throw new Error(`These tests need ${name} on the PATH. On Debian: apt-get install ${debianPackage}`);
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function serve(
  program: string,
  options: (port: number) => string[],
  ready: RegExp,
  how: SpawnOptions & { cwd: string },
  triesLeft = 2,
): Promise<RealServer> {
  const port = await freePort();
  const child = spawn(program, options(port), { ...how, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  // Both servers take SIGINT as "drop the clients and stop".
  const interrupt = () => void child.kill('SIGINT');
  process.once('exit', interrupt);
  let log = '';
  const isUp = await new Promise<boolean>((resolve, reject) => {
    const read = (chunk: Buffer) => ready.test((log = (log + chunk).slice(-4_000))) && resolve(true);
    child.stdout!.on('data', read);
    child.stderr!.on('data', read);
    closed.then(() => resolve(false), reject);
  });
  const stop = async () => {
    interrupt();
    await closed;
    process.off('exit', interrupt);
    rmSync(how.cwd, { recursive: true, force: true });
  };
  if (isUp) return { port, stop };
  // Another test may have taken the port since it was found free.
  if (triesLeft > 0 && /in use/.test(log)) return serve(program, options, ready, how, triesLeft - 1);
  await stop();
  throw new Error(`${program} did not start:\n${log}`);
}

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}
