import { expect } from 'vitest';
import { RULE_IDS } from '../../server/src/rules/all-rules';
import { project, type Files } from './project';

const MARKER = /\/\/ (expect|clean): ([\w-]+(?:, [\w-]+)*)/g;

/**
 * A project's findings must be just those that its `// expect: RULE, RULE` comments name, each on its line.
 * `// clean: RULE` points out a near miss.
 */
export function checkMarkers(files: Files) {
  const { findings } = project(files);
  const sources = Object.keys(files).filter((name) => /\.[cm]?[jt]sx?$/.test(name));
  const markers = sources.flatMap((name) =>
    String(files[name])
      .split('\n')
      .flatMap((line, index) =>
        [...line.matchAll(MARKER)].flatMap(([, kind, rules]) =>
          rules!.split(', ').map((rule) => ({ kind, rule, label: `${name}:${index + 1} ${rule}` })),
        ),
      ),
  );
  const labelsOf = (wanted: string) =>
    markers.filter(({ kind }) => kind === wanted).map(({ label }) => label);
  const found = sources.flatMap((name) => findings(name).map(({ rule, line }) => `${name}:${line} ${rule}`));

  expect(markers.length, 'markers in the project').toBeGreaterThan(0);
  for (const { rule } of markers) expect(RULE_IDS, 'a marker names a rule').toContain(rule);
  expect(found.sort()).toEqual(labelsOf('expect').sort());
  for (const label of labelsOf('clean')) expect(found).not.toContain(label);
}
