import { expect } from 'vitest';
import { project, type Files } from './project';

/**
 * Checks the `// expect: RULE` and `// clean: RULE` comments in a project: the rule is, or is not, reported on
 * that line. With `only`, those rules must not be reported on any other line.
 */
export function checkMarkers(files: Files, only: RegExp = /^$/) {
  const { findings } = project(files);
  const wanted: string[] = [];
  const found: string[] = [];
  let markers = 0;
  for (const [name, text] of Object.entries(files).filter(([name]) => /\.[cm]?[jt]sx?$/.test(name))) {
    const marked = String(text)
      .split('\n')
      .flatMap((line, index) => {
        const [, kind, rules] = /\/\/ (expect|clean): (.+)/.exec(line) ?? [];
        return (
          rules?.split(',').map((rule) => ({ kind, label: `${name}:${index + 1} ${rule.trim()}` })) ?? []
        );
      });
    markers += marked.length;
    wanted.push(...marked.filter(({ kind }) => kind === 'expect').map(({ label }) => label));
    for (const { rule, line } of findings(name)) {
      const label = `${name}:${line} ${rule}`;
      if (only.test(rule) || marked.some((marker) => marker.label === label)) found.push(label);
    }
  }
  expect(markers, 'markers in the project').toBeGreaterThan(0);
  expect(found.sort()).toEqual(wanted.sort());
}
