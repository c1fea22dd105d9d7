import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { DrillReport } from '../../../server/src/drill/report';
import { SEAWALL } from '../../support/cli';

export const ROOT = path.resolve(__dirname, '../../..');
export const TSX = ['node', path.join(ROOT, 'node_modules/tsx/dist/cli.mjs')];

export async function listening<Server extends net.Server>(server: Server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening');
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  onTestFinished(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return (server.address() as net.AddressInfo).port;
}

/** A dependency that answers after a moment, and keeps the bodies that reach it. */
export async function standIn(ms = 10) {
  const bodies: string[] = [];
  const port = await listening(
    http.createServer(async (request, response) => {
      bodies.push((await request.toArray().catch(() => [])).join(''));
      response.setHeader('content-type', 'application/json');
      setTimeout(() => response.end('{"id":"1","choices":[]}'), ms);
    }),
  );
  return { port, bodies, address: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** A project that has the real libraries, and the command line in it. That is awaited, since this process is its dependency. */
export function service(
  files: Record<string, string> | string,
  env: Record<string, string> = {},
  modules = path.join(ROOT, 'test/clients/node_modules'),
) {
  const top = realpathSync(mkdtempSync(path.join(tmpdir(), 'seawall-')));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [cwd, temporary] = [path.join(top, 'my shop'), path.join(top, 'tmp')];
  [cwd, temporary].forEach((folder) => mkdirSync(folder));
  symlinkSync(modules, path.join(top, 'node_modules'));
  if (typeof files === 'string')
    cpSync(files, cwd, { recursive: true, filter: (file) => path.basename(file) !== 'node_modules' });
  else
    for (const [name, text] of Object.entries({
      'package.json': '{ "name": "shop", "type": "module" }',
      ...files,
    })) {
      mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
      writeFileSync(path.join(cwd, name), text);
    }

  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [SEAWALL, ...args], {
      cwd,
      env: { ...process.env, TMPDIR: temporary, npm_config_update_notifier: 'false', ...env },
    });
    onTestFinished(() => void child.kill());
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => (output.stderr += text));
    return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
  };
  const seawall = async (status: number, ...args: string[]) => {
    const run = await start(...args).ended;
    expect(run.status, run.stdout + run.stderr).toBe(status);
    return run;
  };
  return {
    cwd,
    start,
    seawall,
    drill: async (status: number, ...args: string[]): Promise<DrillReport> =>
      JSON.parse((await seawall(status, 'drill', '--format', 'json', ...args)).stdout),
    read: (name: string) => readFileSync(path.join(cwd, name), 'utf8'),
    runFolders: () => readdirSync(temporary).filter((name) => name.startsWith('seawall-')),
  };
}

export function sending(...streams: string[]) {
  return streams.flatMap((each) => ['--send', each]);
}

export function shareDuring({ routes }: DrillReport, route: string) {
  const { arrived, ok } = routes[route]!.during;
  return ok / arrived;
}

export function expectPredicted(report: DrillReport, ...routes: string[]) {
  for (const route of routes)
    expect(
      Math.abs(report.routes[route]!.predicted!.during! - shareDuring(report, route)),
      route,
    ).toBeLessThan(0.15);
}
