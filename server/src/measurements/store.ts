import writeFileAtomic from 'write-file-atomic';
import { groupBy } from '../collections';
import {
  formatMeasurements,
  MEASUREMENTS_NAME,
  NO_MEASUREMENTS,
  parseMeasurements,
  type Measurements,
  type ServiceFigures,
} from '../workspace/config/measurements-file';
import { kindOnDisk, readWhole } from '../workspace/disk';
import { folderOf, inFolder, relativePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { ServiceResult } from './figures';
import { ImportRefused } from './observation';

/** The file that holds a service's figures: the nearest, or else a new one at the project's root. */
export function fileFor(workspace: Workspace, folder: string): string {
  const nearest = workspace.measurementsFor(inFolder(folder, MEASUREMENTS_NAME));
  return nearest?.file ?? inFolder(workspace.root, MEASUREMENTS_NAME);
}

/** Read from the disk each time, as an import may take long. A broken file is refused, and so never replaced. */
export function storedIn(workspace: Workspace, file: string): Measurements {
  if (!kindOnDisk(file)) return NO_MEASUREMENTS;
  const { measurements, problem } = parseMeasurements(file, readWhole(file));
  if (problem) throw new ImportRefused(`${relativePath(workspace.root, file)} ${problem}`);
  return measurements;
}

/** Replaces the figures that the results cover, and keeps the others. Gives the files that it wrote. */
export function store(workspace: Workspace, results: ServiceResult[]): string[] {
  const writes = [...groupBy(results, ({ service }) => fileFor(workspace, service.folder))].map(
    ([file, own]) => {
      const stored = storedIn(workspace, file);
      const services = new Map(Object.entries(stored.services));
      for (const result of own) {
        const key = relativePath(folderOf(file), result.service.folder) || '.';
        services.set(key, merged(services.get(key), result));
      }
      return { file, text: formatMeasurements({ ...stored, services: Object.fromEntries(services) }) };
    },
  );
  for (const { file, text } of writes) {
    try {
      writeFileAtomic.sync(file, text);
    } catch (error) {
      const cause = (error as Error).message.replace(/^\w+: |, \w+( '.*)?$/g, '');
      throw new ImportRefused(`cannot write ${relativePath(workspace.root, file)}: ${cause}`);
    }
  }
  return writes.map(({ file }) => file);
}

function merged(before: ServiceFigures | undefined, { figures, hosts }: ServiceResult): ServiceFigures {
  if (!before) return figures;
  const matchedHosts = new Set([...hosts.values()].flatMap((each) => [...each]));
  const stillUnmatched = Object.entries(before.unmatchedHosts).filter(([host]) => !matchedHosts.has(host));
  const endpoints = Object.entries(figures.endpoints).map(
    ([name, own]) => [name, { ...before.endpoints[name], ...own }] as const,
  );
  return {
    routes: { ...before.routes, ...figures.routes },
    dependencies: { ...before.dependencies, ...figures.dependencies },
    endpoints: { ...before.endpoints, ...Object.fromEntries(endpoints) },
    unmatchedHosts: { ...Object.fromEntries(stillUnmatched), ...figures.unmatchedHosts },
  };
}
