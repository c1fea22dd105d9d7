import { cpus } from 'node:os';
import { measureAccuracy } from './accuracy';
import { measureColdReview } from './cold-review';
import { measureEditor } from './editor';
import type { Figure } from './measure';
import { measureRealFixes } from './real-fixes';
import { measureScaling } from './scaling';
import { measureSimulation } from './simulation';

const PARTS: Record<string, () => Figure[] | Promise<Figure[]>> = {
  cold: measureColdReview,
  editor: measureEditor,
  scaling: measureScaling,
  simulation: measureSimulation,
  accuracy: measureAccuracy,
  fixes: measureRealFixes,
};

function verdictOn({ ratio, goal }: Figure): string {
  if (!goal) return '';
  const [limit, isMet] =
    'atMost' in goal
      ? [`≤ ${goal.atMost}`, ratio <= goal.atMost]
      : [`≥ ${goal.atLeast}`, ratio >= goal.atLeast];
  return `, goal ${limit}: ${isMet ? 'met' : 'MISSED'}`;
}

async function run(names: string[]): Promise<void> {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const name of names) {
    const part = PARTS[name];
    if (!part) throw new Error(`No part is named "${name}". Choose from ${Object.keys(PARTS).join(', ')}.`);
    for (const figure of await part())
      console.log(
        `${figure.what}: ${Number(figure.ratio.toPrecision(3))} (${figure.from})${verdictOn(figure)}`,
      );
  }
}

const asked = process.argv.slice(2);
run(asked.length > 0 ? asked : Object.keys(PARTS)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
