import { seawall } from '../support/cli';

export const UNBOUNDED = "export const load = () => fetch('https://a.example.com');\n";

/** The findings of `seawall check`, each as `file:line:column rule severity`. */
export function check(cwd: string, ...args: string[]) {
  const run = seawall(cwd, 'check', '--format', 'json', ...args);
  const findings: any[] = run.stdout ? JSON.parse(run.stdout).findings : [];
  const all = findings.map(
    (each) => `${each.file}:${each.line}:${each.column} ${each.rule} ${each.severity}`,
  );
  const untimed = findings.filter(({ rule }) => rule === 'missing-timeout').map(({ file }) => file);
  return { ...run, findings, all, untimed };
}
