import type ts from 'typescript';
import { isImportedOnlyByBrowser } from '../../workspace/browser-imports';
import { blindSpotsIn } from './blind-spots';
import { callsInFile } from '../calls/calls-in-file';
import { breakersAmong, bulkheadsAmong } from '../constructs/breakers';
import { fallbacksIn } from '../constructs/fallbacks';
import { fanOutsIn } from '../constructs/fan-outs';
import { policiesMadeIn } from '../constructs/made-policies';
import { retriesIn } from '../constructs/retries';
import type { FileInventory } from '../inventory';
import type { Project } from '../project';
import { commentsIn } from '../read-comments';
import { holdsPolicyFactory } from '../values/declared-externals';

export function inventoryOf(project: Project, source: ts.SourceFile): FileInventory {
  const file = source.fileName;
  // The policy module that a fix writes is taken at its word, like a library.
  if (holdsPolicyFactory(source)) return { ...emptyInventory(file), comments: commentsIn(source) };
  const calls = callsInFile(project, source);
  const isUnserved = calls.length > 0 && calls.every(({ paths }) => paths.every(({ entry }) => !entry));
  if (isUnserved && isBrowserHelper(project, file)) return emptyInventory(file);
  const policies = policiesMadeIn(project, source);
  return {
    file,
    calls,
    breakers: breakersAmong(policies),
    bulkheads: bulkheadsAmong(policies),
    fanOuts: fanOutsIn(project, source),
    retries: retriesIn(project, source, policies),
    fallbacks: fallbacksIn(project, source, policies),
    blindSpots: blindSpotsIn(project, source),
    comments: commentsIn(source),
  };
}

function isBrowserHelper({ workspace }: Project, file: string): boolean {
  const isWanted = workspace.configFor(file).config.alsoReview.includes('browser');
  return !isWanted && isImportedOnlyByBrowser(workspace, file);
}

export function emptyInventory(file: string): FileInventory {
  return {
    file,
    calls: [],
    breakers: [],
    bulkheads: [],
    fanOuts: [],
    retries: [],
    fallbacks: [],
    blindSpots: [],
    comments: { ignores: [], settings: [], problems: [] },
  };
}
