import type { RiskMap } from '../../server/src/risks/risk-map';
import type { Source } from '../../simulation/study/cascade';

export type ToMap = { kind: 'map'; map: RiskMap } | { kind: 'problem'; message: string };

export type FromMap =
  | { kind: 'ready' }
  | { kind: 'reveal' | 'fix'; source: Source }
  | { kind: 'simulate'; source: Source; entry?: string };
