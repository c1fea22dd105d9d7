import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { holdOf } from '../../../../server/src/analysis/calls/hold';
import type { Kind } from './kinds';
import { projectOf } from './project';
import type { Row } from './rows';
import type { Report, Trial, Variant } from './trial';

const PATIENT_MS = 30_000;
const HASTY_MS = 1000;
const WHOLE_TRIAL_MS = 600_000;
/** Few enough that a bulkhead of half as many would reject most of a fan-out. */
const FAN_OUT_SLOTS = 20;

export interface Prepared extends Variant {
  kind: Kind;
  /** Of the hasty code, where there is that. */
  text: string;
  notes: string;
  client: string;
  /** The hold that Seawall stated before the fix, if the call had a timeout. */
  earlierHoldMs?: number;
  isTimed: boolean;
}

/** What `seawall fix`, and then the wrap, make of a plain call. */
export function timedThenWrapped(folder: string, row: Row, { code }: Kind) {
  const project = projectOf(`${folder}/in-two-steps`, row, code(row, HASTY_MS)!, HASTY_MS);
  project.fix('fix');
  project.fix('wrap');
  return project.text();
}

/** Fixes the kind's code. Gives nothing where there is no such code or fix, and the reason where it is withheld. */
export function prepare(folder: string, row: Row, name: string, kind: Kind): Prepared | string | undefined {
  if (row.kinds && !row.kinds.includes(name)) return undefined;
  const { shape, hasBreaker, addsNoTimeout, expires } = kind;
  const paces = {
    'fan-out': ['patient'],
    stream: ['hasty'],
    poll: ['hasty'],
    single: ['patient', 'hasty'],
  } as const;
  let prepared: Prepared | undefined;
  for (const pace of paces[shape ?? 'single']) {
    const ms = pace === 'hasty' ? HASTY_MS : expires ? WHOLE_TRIAL_MS : PATIENT_MS;
    const code = kind.code(row, ms);
    if (!code) return undefined;
    const slots = shape === 'fan-out' ? FAN_OUT_SLOTS : undefined;
    const project = projectOf(`${folder}/${name.replaceAll(/\W+/g, '-')}-${pace}`, row, code, ms, slots);
    const before = project.compile('before');
    const earlier = project.call();
    const earlierHoldMs = earlier.timeout.state === 'present' ? earlier.holdMs : undefined;
    const fixed = project.fix(kind.by);
    if (!fixed || 'withheld' in fixed) return fixed?.withheld;
    const { client, timeout, attempts } = project.call();
    const isShortened =
      pace === 'hasty' && timeout.state === 'present' && row.fixedMs && timeout.ms === row.fixedMs;
    const holdMs = holdOf(isShortened ? { ...timeout, ms } : timeout, attempts);
    const shorten = (code: string) => (isShortened ? code.replaceAll(`${row.fixedMs}`, `${ms}`) : code);
    const isTimed = timeout.state === 'present';
    prepared = {
      ...prepared,
      ...{ name, kind, shape, hasBreaker, addsNoTimeout, expires, client, earlierHoldMs, isTimed },
      [pace]: { before, after: project.compile('after', shorten) },
      holdMs: isTimed && holdMs !== undefined ? holdMs : HASTY_MS,
      text: project.text(),
      notes: fixed.notes.join(' '),
    };
  }
  return prepared;
}

/** `script` is trial.ts, compiled. An uncaught error in the code under trial fails the whole row. */
export async function runTrial(script: string, { protocol, dialect }: Row, prepared: Prepared[]) {
  const variants = prepared.map((each) => ({ ...each, kind: undefined, text: undefined }));
  const trial: Trial = { protocol, dialect, variants };
  const child = fork(script, [JSON.stringify(trial)], {
    execArgv: ['--expose-gc'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: WHOLE_TRIAL_MS,
  });
  let report: Report | undefined;
  child.on('message', (message) => (report = message as typeof report));
  const [errors] = await Promise.all([text(child.stderr!), once(child, 'close')]);
  if (!report) throw new Error(`The trial did not finish:\n${errors.slice(-3000)}`);
  return report;
}
