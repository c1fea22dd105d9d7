import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Reviewer } from '../../server/src/reviewer';
import { openWorkspace } from '../../server/src/open-workspace';
import { overlay } from '../../server/src/workspace/overlay';
import { normalisePath } from '../../server/src/workspace/paths';

export type Files = Record<string, string | Uint8Array>;

/** A folder with these files, which is removed when the test ends. */
export function project(files: Files) {
  const root = normalisePath(realpathSync(mkdtempSync(path.join(tmpdir(), 'seawall-'))));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(path.dirname(`${root}/${name}`), { recursive: true });
    writeFileSync(`${root}/${name}`, content);
  };
  Object.entries(files).forEach(([name, content]) => write(name, content));
  const reviewer = new Reviewer(openWorkspace(root));
  let unmarked: Reviewer | undefined;

  const review = (name: string) => {
    const result = reviewer.review(`${root}/${name}`);
    const failure = result.notes.find(({ message }) => message.startsWith('could not be reviewed'));
    if (failure) throw new Error(`${name} ${failure.message}`);
    // Every fixture also shows that the marks of the index, which an overlay does without, cost no result.
    if (unmarked?.workspace.revision !== reviewer.workspace.revision)
      unmarked = new Reviewer(overlay(reviewer.workspace, new Map()));
    expect(result.inventory, `${name}, with all of its code evaluated`).toEqual(
      unmarked.review(`${root}/${name}`).inventory,
    );
    return result;
  };
  return {
    root,
    reviewer,
    write,
    review,
    calls: (name: string) => review(name).inventory?.calls ?? [],
    findings: (name: string) =>
      review(name).findings.map((finding) => ({
        ...finding,
        ...reviewer.workspace.position(finding.at.file, finding.at.start),
      })),
  };
}
