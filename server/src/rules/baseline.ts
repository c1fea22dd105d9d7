import { scopesIn } from '../syntax/code-identity';
import type { BaselineEntry, Version1Entry, Version2Entry } from '../workspace/config/baseline-file';
import { folderOf, relativePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Finding } from './finding';
import { fingerprintOf, version1FingerprintOf } from './fingerprints';

export function entriesFor(findings: Finding[], workspace: Workspace): BaselineEntry[] {
  const entries = new Map<string, BaselineEntry>();
  for (const finding of findings) {
    const fingerprint = fingerprintOf(finding, workspace);
    const id = JSON.stringify(fingerprint);
    entries.set(id, { ...fingerprint, count: (entries.get(id)?.count ?? 0) + 1 });
  }
  return [...entries.values()];
}

/** Of several findings that one entry fits, the earliest are accepted. */
export function applyBaseline(
  all: Finding[],
  file: string,
  workspace: Workspace,
): { findings: Finding[]; accepted: Finding[] } {
  const baseline = all.length > 0 ? workspace.baselineFor(file) : undefined;
  if (!baseline || baseline.problems.length > 0) return { findings: all, accepted: [] };
  const entries = baseline.files.get(relativePath(folderOf(baseline.file), file)) ?? [];
  const version1 = entries.filter((entry): entry is Version1Entry => 'key' in entry);
  const version2 = entries.filter((entry): entry is Version2Entry => 'code' in entry);
  const left = new Set(notInVersion1(notInVersion2(all, version2, file, workspace), version1, workspace));
  return {
    findings: [...left].map((finding) =>
      baseline.rules.includes(finding.rule) ? finding : { ...finding, isNewerThanBaseline: true },
    ),
    accepted: all.filter((finding) => !left.has(finding)),
  };
}

function notInVersion1(findings: Finding[], entries: Version1Entry[], workspace: Workspace): Finding[] {
  const room = new Map(entries.map(({ rule, key, count }) => [`${rule} ${key}`, count]));
  return findings.filter((finding) => {
    const { rule, key } = version1FingerprintOf(finding, workspace);
    const left = room.get(`${rule} ${key}`) ?? 0;
    room.set(`${rule} ${key}`, left - 1);
    return left <= 0;
  });
}

function notInVersion2(
  findings: Finding[],
  entries: Version2Entry[],
  file: string,
  workspace: Workspace,
): Finding[] {
  const source = entries.length > 0 ? workspace.syntax(file) : undefined;
  if (!source) return findings;
  const room = entries.map((entry) => ({ ...entry }));
  const without = (
    left: Finding[],
    fits: (finding: Finding) => (entry: Version2Entry) => boolean,
  ): Finding[] =>
    left.filter((finding) => {
      const open = room.filter(({ rule, count }) => rule === finding.rule && count > 0);
      const entry = open.length > 0 ? open.find(fits(finding)) : undefined;
      if (entry) entry.count--;
      return !entry;
    });

  const changed = without(findings, (finding) => {
    if (finding.dependency !== undefined) return (entry) => entry.dependency === finding.dependency;
    const { code, in: scope } = fingerprintOf(finding, workspace);
    return (entry) => entry.code === code && entry.in === scope;
  });

  // What is left over may be old code in a renamed function, or old calls to a dependency with a new name.
  let scopes: Set<string> | undefined;
  const isGone = (scope = ''): boolean => !(scopes ??= scopesIn(source)).has(scope);
  return without(changed, (finding) => {
    const calls = [finding, ...(finding.dependency === undefined ? [] : finding.related)];
    const fingerprints = calls.map(({ at }) => fingerprintOf(finding, workspace, at));
    return (entry) =>
      fingerprints.some(
        ({ code, in: scope }) => entry.code === code && (entry.in === scope || isGone(entry.in)),
      );
  });
}
