import type { DrillReport } from '../../server/src/drill/report';
import type { Plot } from '../webview/chart';

export function faultBand({ seconds: { before, during } }: DrillReport): Plot['bands'] {
  return [[before, before + during]];
}
