import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeServer, required } from './programs';

export interface CodeServerOptions {
  /** An empty folder for its settings and extensions. */
  home: string;
  vsix?: string;
  settings?: Record<string, unknown>;
  /** Leaves workspace trust on, so that the folder opens in Restricted Mode. */
  untrusted?: boolean;
}

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'security.workspace.trust.startupPrompt': 'never',
  'remote.autoForwardPorts': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.validate.enable': false,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
};

export async function startCodeServer({ home, vsix, settings, untrusted }: CodeServerOptions) {
  const program = required(codeServer, 'code-server', 'CODE_SERVER');
  const data = path.join(home, 'data');
  mkdirSync(path.join(data, 'User'), { recursive: true });
  writeFileSync(path.join(data, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  const places = [
    `--user-data-dir=${data}`,
    `--extensions-dir=${path.join(home, 'extensions')}`,
    `--config=${path.join(home, 'config.yaml')}`,
  ];
  // code-server needs the Node that is installed beside it.
  const PATH = [path.dirname(program), process.env.PATH].join(path.delimiter);
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home };
  if (vsix) await promisify(execFile)(program, [...places, '--install-extension', vsix], { env });

  const flags = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  if (!untrusted) flags.push('--disable-workspace-trust');
  const child = spawn(program, [...places, ...flags], { env, detached: true });
  const exited = once(child, 'exit');
  const port = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      const listening = /listening on http:\/\/127\.0\.0\.1:(\d+)\//.exec((output += chunk));
      if (listening) resolve(listening[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });
  return {
    host: `localhost:${port}`,
    async stop() {
      process.kill(-child.pid!, 'SIGKILL');
      await exited;
    },
  };
}
