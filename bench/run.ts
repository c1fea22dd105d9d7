import { cpus } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measureAccuracy } from './accuracy';
import { measureApplications } from './applications';
import { measureColdReview, measureLinters, measureReruns } from './cold-review';
import { CORPUS, corpusFolder, foldersIn } from './corpus';
import { measureEditor, measureEdits } from './editor';
import type { Figure, Trial } from './measure';
import { comparePartsWithWhole } from './part-against-whole';
import { measurePredictions } from './predictions';
import { measureRealFixes } from './real-fixes';
import { measureRecording } from './recording';
import { measureRisks } from './risks';
import { measureScaling } from './scaling';
import { measureSimulation } from './simulation';
import { measureTogether } from './together';
import { measureImport } from './trace-import';
import { measureWorkspaceResults } from './workspace-results';

const USAGE = `npm run bench -- [--rounds N] [PART | PART:corpus | PART:app]...
SEAWALL_BENCH_APP is the folder of a whole application.
SEAWALL_BENCH_MORE lists more folders, separated as in PATH, for the part "together".
SEAWALL_BENCH_LABELLED lists the checkouts of the labelled applications, for the part "applications".`;

type Figures = Figure[] | Promise<Figure[]>;

/** These run on the corpus and on the application. */
const PARTS_ON_EACH: Record<string, (trial: Trial) => Figures> = {
  cold: measureColdReview,
  rerun: measureReruns,
  risks: measureRisks,
  edit: measureEdits,
  workspace: measureWorkspaceResults,
  parts: comparePartsWithWhole,
};

const OTHER_PARTS: Record<string, (rounds: number) => Figures> = {
  together: measureTogether,
  linters: measureLinters,
  editor: measureEditor,
  scaling: measureScaling,
  simulation: measureSimulation,
  import: measureImport,
  record: measureRecording,
  drill: measurePredictions,
  accuracy: measureAccuracy,
  applications: measureApplications,
  fixes: measureRealFixes,
};

const NAMES = [...Object.keys(PARTS_ON_EACH), ...Object.keys(OTHER_PARTS)];

interface Job {
  title: string;
  measure(): Figures;
}

function jobsFor(argument: string, rounds: number): Job[] {
  const [name = '', only] = argument.split(':');
  const other = OTHER_PARTS[argument];
  if (other) return [{ title: name, measure: () => other(rounds) }];
  const part = PARTS_ON_EACH[name];
  if (!part || ![undefined, 'corpus', 'app'].includes(only))
    throw new Error(`No part is named "${argument}". Choose from ${NAMES.join(', ')}.\n${USAGE}`);

  const applications = foldersIn('SEAWALL_BENCH_APP');
  if (applications.length === 0 && only === 'app')
    throw new Error(`"${argument}" needs SEAWALL_BENCH_APP.\n${USAGE}`);
  if (applications.length === 0 && !only)
    console.log(`${name}: no application, as SEAWALL_BENCH_APP is not set.`);
  const onCorpus = {
    title: `${name}, on ${CORPUS}`,
    measure: () => part({ folder: corpusFolder(), rounds }),
  };
  const onApplications = applications.map((folder) => ({
    title: `${name}, on ${path.basename(folder)}`,
    measure: () => part({ folder, rounds }),
  }));
  return [...(only === 'app' ? [] : [onCorpus]), ...(only === 'corpus' ? [] : onApplications)];
}

function verdictOn({ ratio, goal }: Figure): string {
  if (!goal) return '';
  const [limit, isMet] =
    'atMost' in goal
      ? [`≤ ${goal.atMost}`, ratio <= goal.atMost]
      : [`≥ ${goal.atLeast}`, ratio >= goal.atLeast];
  return `, goal ${limit}: ${isMet ? 'met' : 'MISSED'}`;
}

async function run(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { rounds: { type: 'string', default: '5' } },
    allowPositionals: true,
  });
  if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error(`--rounds takes a whole number from 1.\n${USAGE}`);
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
  const jobs = (positionals.length > 0 ? positionals : NAMES).flatMap((name) =>
    jobsFor(name, Number(values.rounds)),
  );
  for (const { title, measure } of jobs) {
    console.log(`\n${title}`);
    for (const figure of await measure()) {
      console.log(
        `${figure.what}: ${Number(figure.ratio.toPrecision(3))} (${figure.from})${verdictOn(figure)}`,
      );
      for (const fault of figure.faults ?? []) {
        console.error(fault);
        process.exitCode = 1;
      }
    }
  }
}

run().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
