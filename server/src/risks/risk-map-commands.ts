import type { RuleId } from '../rules/all-rules';
import { coverageOf } from '../summary/coverage';
import type { ProtectionName } from '../summary/protections';
import type { Risk } from './risk';
import type { CascadeCommand, FixCommand, Place } from './risk-map';

/** Beyond this, a command names the folder that holds the files. */
const MOST_FILES = 3;

export function cascadeCommand(call: Place, entry?: string): CascadeCommand {
  const words = [
    asArgument(`${call.path}:${call.line}:${call.column}`),
    ...(entry ? ['--entry', quoted(entry)] : []),
  ];
  return { call, entry, text: `seawall simulate ${words.join(' ')} --format html > cascade.html` };
}

/** Nothing where the change takes a decision that `seawall fix` cannot make. */
export function fixCommand(risk: Risk, sites: Place[]): FixCommand | undefined {
  const remedy = remedyFor(risk);
  if (!remedy) return undefined;
  const files = [...new Set(sites.map(({ path }) => path))];
  const paths = files.length > MOST_FILES ? [sharedFolder(files) || '.'] : files;
  const rule = remedy.rule ? [`--rule ${remedy.rule}`] : [];
  const words = [...paths.map(asArgument), ...rule, `--dependency ${quoted(risk.dependency)}`];
  return { purpose: remedy.purpose, text: `seawall fix ${words.join(' ')} --dry-run` };
}

function remedyFor({ cause, calls }: Risk): { purpose: string; rule?: RuleId } | undefined {
  const lacks = (protection: ProtectionName): boolean =>
    calls.some((call) => coverageOf(call)[protection] === 'absent');
  if (cause === 'client') return { purpose: 'limit the wait', rule: 'unbounded-client' };
  if (lacks('timeout')) return { purpose: 'add a timeout' };
  if (cause !== 'isolation') return undefined;
  return {
    purpose: 'wrap its calls in a policy',
    rule: lacks('breaker') ? 'missing-breaker' : 'missing-bulkhead',
  };
}

/** The longest path that all of them are, or are within. */
export function sharedFolder(paths: string[]): string {
  const [first = [], ...others] = paths.map((path) => path.split('/'));
  const differs = first.findIndex((segment, index) => others.some((other) => other[index] !== segment));
  return (differs < 0 ? first : first.slice(0, differs)).join('/');
}

function asArgument(path: string): string {
  return quoted(path.startsWith('-') ? `./${path}` : path);
}

/** The reader pastes these into a POSIX shell. */
function quoted(word: string): string {
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
