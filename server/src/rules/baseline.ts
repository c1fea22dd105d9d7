import type { BaselineEntry } from '../workspace/config/baseline-file';
import { folderOf, relativePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Finding } from './finding';

type Fingerprint = Pick<BaselineEntry, 'rule' | 'key'>;

/** These are reported on whichever call to a dependency comes first, so no one call identifies them. */
const PER_DEPENDENCY = ['missing-breaker', 'missing-bulkhead'];

/**
 * What identifies a finding in its file. Baselines store it, so it must never change: it holds no position,
 * layout or wording, and no dependency name, which seawall.json or a later release may improve.
 */
export function fingerprintOf({ rule, at }: Finding, text: string): Fingerprint {
  if (PER_DEPENDENCY.includes(rule)) return { rule, key: '' };
  const [, firstArgument = ''] =
    /^\s*(?:<[^()]*>)?\(\s*([^,(){\r\n]*)/.exec(text.slice(at.end, at.end + 300)) ?? [];
  const code = `${text.slice(at.start, at.end)}(${firstArgument}`;
  return { rule, key: code.replaceAll(/\s/g, '').replaceAll(/["`]/g, "'").slice(0, 200) };
}

export function entriesFor(findings: Finding[], text: string): BaselineEntry[] {
  const entries = new Map<string, BaselineEntry>();
  for (const finding of findings) {
    const fingerprint = fingerprintOf(finding, text);
    const id = idOf(fingerprint);
    entries.set(id, { ...fingerprint, count: (entries.get(id)?.count ?? 0) + 1 });
  }
  return [...entries.values()];
}

function idOf({ rule, key }: Fingerprint): string {
  return `${rule} ${key}`;
}

/** Of several findings with one fingerprint, the earliest are accepted. */
export function applyBaseline(
  all: Finding[],
  file: string,
  workspace: Workspace,
): { findings: Finding[]; accepted: Finding[] } {
  const baseline = all.length > 0 ? workspace.baselineFor(file) : undefined;
  const entries = baseline?.files.get(relativePath(folderOf(baseline.file), file)) ?? [];
  const room = new Map(entries.map((entry) => [idOf(entry), entry.count]));
  const accepted = all.filter((finding) => {
    const id = idOf(fingerprintOf(finding, workspace.text(file) ?? ''));
    const left = room.get(id) ?? 0;
    room.set(id, left - 1);
    return left > 0;
  });
  return { findings: all.filter((finding) => !accepted.includes(finding)), accepted };
}
