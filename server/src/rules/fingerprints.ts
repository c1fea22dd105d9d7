import type { Span } from '../analysis/inventory';
import { identityAt } from '../syntax/code-identity';
import type { Version1Entry, Version2Entry } from '../workspace/config/baseline-file';
import type { Workspace } from '../workspace/workspace';
import type { Finding } from './finding';

// What identifies a finding in its file. Baselines and code scanning store both kinds, so neither may change.

export type Fingerprint = Omit<Version2Entry, 'count'>;

/** It holds no position, layout or wording. `at` may be another of the calls that the finding stands for. */
export function fingerprintOf(finding: Finding, workspace: Workspace, at: Span = finding.at): Fingerprint {
  const source = workspace.syntax(at.file);
  if (!source) throw new Error(`${at.file} has a finding but no syntax`);
  const { code, scope } = identityAt(source, at);
  return { rule: finding.rule, code, in: scope || undefined, dependency: finding.dependency };
}

/** It ends at the first argument's first bracket or comma, so different calls can share it. */
export function version1FingerprintOf(
  { rule, at }: Finding,
  workspace: Workspace,
): Omit<Version1Entry, 'count'> {
  if (rule === 'missing-breaker' || rule === 'missing-bulkhead') return { rule, key: '' };
  const text = workspace.text(at.file) ?? '';
  const [, firstArgument = ''] =
    /^\s*(?:<[^()]*>)?\(\s*([^,(){\r\n]*)/.exec(text.slice(at.end, at.end + 300)) ?? [];
  const code = `${text.slice(at.start, at.end)}(${firstArgument}`;
  return { rule, key: code.replaceAll(/\s/g, '').replaceAll(/["`]/g, "'").slice(0, 200) };
}
