import type { Reviewer } from '../reviewer';
import { type CodeService, codeServices } from './matching/code-services';
import { ImportRefused } from './observation';
import { fileFor, storedIn } from './store';

/** Refuses before the long read or run what could not be stored after it. Throws `ImportRefused`. */
export function servicesToMeasure(reviewer: Reviewer, folder: string): CodeService[] {
  const { workspace } = reviewer;
  const services = codeServices(reviewer, folder);
  if (services.length === 0) throw new ImportRefused('the code here has no route and no outbound call');
  new Set(services.map((service) => fileFor(workspace, service.folder))).forEach((file) =>
    storedIn(workspace, file),
  );
  reviewer.releaseMemory();
  return services;
}
