import type { RiskMap } from '../../server/src/risks/risk-map';
import type { Source } from '../../simulation/study/cascade';

export type ToMap =
  { kind: 'map'; map: RiskMap; drillRefusal?: string } | { kind: 'problem'; message: string };

export type FromMap =
  | { kind: 'ready' }
  | { kind: 'reveal' | 'fix'; source: Source }
  | { kind: 'drill'; source: Source; dependency: string }
  | { kind: 'simulate'; source: Source; entry?: string };
