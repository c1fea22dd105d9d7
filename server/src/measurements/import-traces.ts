import type { Reviewer } from '../reviewer';
import { figuresOf, type Figures } from './figures';
import { vocabularyOf } from './matching/code-services';
import { ImportRefused } from './observation';
import { servicesToMeasure } from './services-to-measure';
import { store } from './store';
import { Observations } from './summing/observations';
import { Traffic } from './summing/traffic';
import { readTraces } from './traces/read-traces';

export interface ImportOptions {
  /** Only the services in this folder, or the one around it, get figures. */
  folder: string;
  sampleRate?: number;
  /** The project's own, by their names in the traces. */
  services?: readonly string[];
}

export interface Imported extends Figures {
  spans: number;
  duplicates: number;
  /** Spans that lack their ids or times. */
  unusable: number;
  isPastLabelLimit: boolean;
  written: string[];
}

/** Reads every file before it writes anything. Throws `ImportRefused`. */
export async function importTraces(
  reviewer: Reviewer,
  files: readonly string[],
  { folder, sampleRate, services: chosen }: ImportOptions,
): Promise<Imported> {
  const { workspace } = reviewer;
  const services = servicesToMeasure(reviewer, folder);

  const observations = new Observations(vocabularyOf(services));
  let unusable = 0;
  for (const file of files) {
    try {
      unusable += await readTraces(file, observations.startBatch());
    } catch (error) {
      throw error instanceof ImportRefused ? new ImportRefused(`${file} ${error.message}`) : error;
    }
  }
  const traffic = new Traffic(observations, sampleRate);
  const figures = figuresOf(workspace, services, traffic, 'traces', chosen);
  const { duplicates } = traffic;
  const { table, isPastLabelLimit } = observations;
  const written = store(workspace, figures.results);
  return { ...figures, spans: table.size - duplicates, duplicates, unusable, isPastLabelLimit, written };
}
