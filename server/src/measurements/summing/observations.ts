import { getOrCreate } from '../../collections';
import { LIMITS } from '../../limits';
import type { Vocabulary } from '../matching/path-shapes';
import type { Observation } from '../observation';
import { SamplingSigns } from './sampling';
import { SpanTable } from './span-table';

/** What many observations have in common. Paths are shapes, which hold no ids. */
export type Label = Pick<
  Observation,
  'kind' | 'service' | 'method' | 'route' | 'path' | 'host' | 'source' | 'madeBy' | 'hasFailed' | 'sampleRate'
>;

/** The observations of one file or one run. */
export interface Batch {
  firstRow: number;
  signs: Map<string, SamplingSigns>;
}

export const OTHER_HOSTS = '(other hosts)';
const [OTHER, WAIT] = [0, 1];

/** Collects observations, from traces or a recording, in little memory. */
export class Observations {
  readonly table = new SpanTable();
  readonly labels: Label[] = [
    { kind: 'other', service: '' },
    { kind: 'wait', service: '' },
  ];
  readonly batches: Batch[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly vocabulary: Vocabulary) {}

  get isPastLabelLimit(): boolean {
    return this.labels.length >= LIMITS.spanKinds.value;
  }

  /** Gives the function that takes its observations, until the next batch starts. */
  startBatch(): (observation: Observation) => void {
    const signs = new Map<string, SamplingSigns>();
    this.batches.push({ firstRow: this.table.size, signs });
    return (observation) => {
      const { kind, service, trace } = observation;
      if (kind === 'other' || kind === 'wait')
        return this.table.add(observation, kind === 'wait' ? WAIT : OTHER);
      getOrCreate(signs, service, () => new SamplingSigns()).add(trace);
      this.table.add(observation, this.numberOf(observation));
    };
  }

  private numberOf(observation: Observation): number {
    const { kind, service, method, host, source, madeBy, hasFailed, sampleRate } = observation;
    const path = observation.path === undefined ? undefined : this.vocabulary.shapeOfPath(observation.path);
    const route = observation.route && this.vocabulary.shapeOfRoute(observation.route);
    const key = `${kind}\n${service}\n${method}\n${route}\n${path}\n${host}\n${source?.file}\n${source?.line}\n${madeBy}\n${hasFailed}\n${sampleRate}`;
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    if (this.isPastLabelLimit && host !== OTHER_HOSTS)
      return this.numberOf({
        ...observation,
        host: OTHER_HOSTS,
        method: undefined,
        path: undefined,
        route: undefined,
        source: undefined,
        madeBy: undefined,
      });
    this.numbers.set(key, this.labels.length);
    return (
      this.labels.push({ kind, service, method, route, path, host, source, madeBy, hasFailed, sampleRate }) -
      1
    );
  }
}
