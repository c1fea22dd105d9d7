import { expect } from 'vitest';
import { RULE_IDS } from '../../server/src/rules/all-rules';
import { project, type Files } from './project';

const MARKER = /\/\/ (?:(expect|clean): ([\w-]+(?:, [\w-]+)*)|(from|not-from): (.+?)(?= \/\/|$)|(seen)\b)/g;

/**
 * A project's findings must be just those that its `// expect: RULE, RULE` comments name, each on its line.
 * `// clean: RULE` points out a near miss. The call on a line is reached `// from: ENTRY POINT`, or has entry
 * points and is `// not-from:` that one. A line that is `// seen` holds a call or a blind spot.
 */
export function checkMarkers(files: Files) {
  const { findings, review, reviewer } = project(files);
  const sources = Object.keys(files).filter((name) => /\.[cm]?[jt]sx?$/.test(name));
  const markers = sources.flatMap((name) =>
    String(files[name])
      .split('\n')
      .flatMap((text, index) =>
        [...text.matchAll(MARKER)].flatMap(([, ofRules, rules, ofEntry, entry, seen]) =>
          (rules?.split(', ') ?? [entry ?? '']).map((value) => ({
            kind: ofRules ?? ofEntry ?? seen,
            value,
            name,
            line: index + 1,
            label: `${name}:${index + 1} ${value}`,
          })),
        ),
      ),
  );
  const ofKind = (...kinds: string[]) => markers.filter(({ kind }) => kinds.includes(kind!));
  const found = sources.flatMap((name) => findings(name).map(({ rule, line }) => `${name}:${line} ${rule}`));

  expect(markers.length, 'markers in the project').toBeGreaterThan(0);
  for (const { value } of ofKind('expect', 'clean'))
    expect(RULE_IDS, 'a marker names a rule').toContain(value);
  const expected = ofKind('expect').map(({ label }) => label);
  expect(found.sort()).toEqual(expected.sort());
  for (const { label } of ofKind('clean')) expect(found).not.toContain(label);

  for (const { kind, value, name, line, label } of ofKind('from', 'not-from', 'seen')) {
    const { calls = [], blindSpots = [] } = review(name).inventory ?? {};
    const isOnLine = (at) => reviewer.workspace.position(at.file, at.start).line === line;
    const here = calls.filter(({ at }) => isOnLine(at));
    const entries = here.flatMap(({ paths }) => paths.flatMap(({ entry }) => entry?.name ?? []));
    if (kind === 'from') expect(entries, label).toContain(value);
    if (kind === 'not-from') expect(entries.length, label).toBeGreaterThan(0);
    if (kind === 'not-from') expect(entries, label).not.toContain(value);
    const unseen = blindSpots.flatMap((spot) => spot.sites ?? spot.at).filter(isOnLine);
    if (kind === 'seen') expect(here.length + unseen.length, label).toBeGreaterThan(0);
  }
}
