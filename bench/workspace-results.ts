import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sourcesOf } from './corpus';
import { evenlySpaced, median, ratioOf, timed, type Figure, type Trial } from './measure';
import { startSeawall, type SeawallServer } from './servers';

const EDITS: Record<string, (index: number) => string> = {
  'a comment': (index) => `// edit ${index}\n`,
  'a new function': (index) => `function edit${index}() { return ${index}; }\n`,
};

/** Server code that makes no outbound call. Other files may well import it. */
async function unrelatedFiles(server: SeawallServer, folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const file of sourcesOf(folder).map((each) => path.join(folder, each))) {
    const status = await server.fileStatus(file);
    const startsWithShebang = (): boolean => readFileSync(file, 'utf8').startsWith('#!');
    if (status?.role === 'server' && status.calls + status.findings === 0 && !startsWithShebang())
      files.push(file);
  }
  if (files.length === 0) throw new Error(`${folder} has no server code without calls.`);
  return files;
}

/** From an unsaved edit to the side bar's list of every call, beside a new server's first such list. */
export async function measureWorkspaceResults({ folder, rounds }: Trial): Promise<Figure[]> {
  const server = await startSeawall(folder);
  try {
    const coldMs = await timed(server.dependencies);
    const files = evenlySpaced(await unrelatedFiles(server, folder), rounds);
    for (const file of files) await server.open(file, readFileSync(file, 'utf8'));
    await server.dependencies();

    const figures: Figure[] = [];
    for (const [name, textOf] of Object.entries(EDITS)) {
      const times: number[] = [];
      for (const [index, file] of files.entries())
        times.push(await timed(() => server.typeAt(file, 0, textOf(index)).then(server.dependencies)));
      const what = `workspace results after ${name} in an unrelated file / a cold review`;
      figures.push(ratioOf(what, median(times), coldMs, 'ms', 0.02));
    }
    return figures;
  } finally {
    server.process.kill();
  }
}
