import { test } from 'vitest';
import { checkMarkers } from '../support/markers';

/** A test for each project. `// file: NAME` starts a file, and `// !` stands for `// expect: missing-timeout`. */
export function checkEach(projects: Record<string, string>) {
  test.each(Object.entries(projects))('%s', (_, text) =>
    checkMarkers(filesIn(text.replaceAll(/\/\/ !$/gm, '// expect: missing-timeout'))),
  );
}

export function filesIn(text: string) {
  const parts = `// file: a.ts\n${text}`.split(/^ *\/\/ file: (.+)\n/m).slice(1);
  const files = parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : []));
  return Object.fromEntries(files.filter(([, content]) => content.trim() !== ''));
}
