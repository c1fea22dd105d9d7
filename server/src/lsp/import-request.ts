import { basename } from 'node:path/posix';
import { URI } from 'vscode-uri';
import { ImportRefused } from '../measurements/observation';
import { importReport, importTotals } from '../summary/import-report';
import { folderOf, isWithin } from '../workspace/paths';
import { onRequest } from './requests';
import type { Session } from './session';

export function registerImport(session: Session): void {
  onRequest(session, 'seawall/importTraces', async ({ folderUri, uris, sampleRate, services }) => {
    const folder = folderOf(session.fileOf(`${folderUri}/any`) ?? '');
    const source = session.workspaceFiles().filter((file) => isWithin(folder, file));
    const [reviewer, other] = new Set(source.map((file) => session.reviewerOf(file)));
    if (!reviewer) return { refused: 'this folder has no source code' };
    if (other) return { refused: 'this folder holds several projects; open the folder of one' };
    const { importTraces } = await import('../measurements/import-traces');
    try {
      const files = uris.map((uri) => URI.parse(uri).fsPath);
      const imported = await importTraces(reviewer, files, { folder, sampleRate, services });
      session.changedOnDisk(imported.written.map((file) => session.uriOf(file)));
      return {
        summary: `Wrote ${importTotals(imported)} to ${basename(imported.written[0] ?? '')}.`,
        report: importReport(imported),
        unmatchedHosts: imported.results.flatMap(({ figures }) => Object.keys(figures.unmatchedHosts)).length,
        isRateUnknown: imported.results.some(({ samplings }) =>
          samplings.some(({ basis }) => basis === 'unknown'),
        ),
      };
    } catch (error) {
      if (error instanceof ImportRefused) return { refused: error.message, choices: error.choices };
      throw error;
    }
  });
}
