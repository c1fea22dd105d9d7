import type { FileRole } from '../workspace/workspace';

export const SKIPPED_KINDS: Record<Exclude<FileRole, 'server'>, { plural: string; because: string }> = {
  test: { plural: 'tests', because: 'it is a test' },
  example: { plural: 'examples', because: 'it is an example' },
  browser: { plural: 'browser code', because: 'it is code for the browser' },
  extension: { plural: 'extension code', because: 'it is part of a browser or editor extension' },
  generated: { plural: 'generated', because: 'it is generated' },
  declaration: { plural: 'declarations', because: 'it only declares types' },
  excluded: { plural: 'excluded', because: 'it is ignored by git or excluded in seawall.json' },
  bundle: { plural: 'bundles', because: 'it is a bundle' },
  unreadable: { plural: 'unreadable', because: 'it cannot be read' },
};
