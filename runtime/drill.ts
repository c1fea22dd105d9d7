import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { limitPhrase, LIMITS } from '../server/src/limits';
import type { Aim, AimFile } from './aim';
import { watchForCrash } from './crashes';
import { AIM_FILE, now } from './events';
import { HEALTHY_PATIENCE_MS, isFull, type RunPlan } from './record';
import { type Fault, Relay } from './relay';
import { type Exit, Run, RunFailed } from './run';
import type { RunLog } from './run-log';
import { Sender, type SentRequest, type Stream } from './sender';
import { warmUp, whenListening, whyUnseen } from './start-up';

const FIRST_REQUEST_MS = 600_000;
const FIRST_LOOK_MS = 1000;

export type Stage = 'starting' | 'waiting' | 'healthy' | 'fault' | 'draining';

/** What has been seen. A moment that has not come is infinite. */
export interface Drilled {
  log: RunLog;
  sent: SentRequest[];
  healthyFrom: number;
  faultFrom: number;
  faultTo: number;
  /** The last moment of which anything is known. Later events come from stopping the service. */
  seenUntil: number;
  /** Of the command or, in the fault, of a process that served. */
  exit?: Exit;
  output: string;
}

export interface DrillPlan extends RunPlan {
  aim: Aim;
  fault: Fault;
  seconds: { before: number; during: number };
  /** Asked when the fault begins. */
  patienceOf(drilled: Drilled): (stream: Stream) => number;
  /** Whether the verdict needs nothing more. The fault stays on until then. */
  isDecided(drilled: Drilled): boolean;
  /** Throws where the healthy phase shows that a fault would prove nothing. */
  checkHealthy(drilled: Drilled): void;
  onProgress(stage: Stage, drilled: Drilled): void;
}

/** Throws `RunFailed`, whose `cause` is the command's last output. */
export async function drill(plan: DrillPlan): Promise<Drilled> {
  const run = new Run();
  const relay = new Relay(run.folder);
  try {
    const relayPorts = await relay.listen(LIMITS.drilledAddresses.value);
    writeFileSync(
      path.join(run.folder, AIM_FILE),
      JSON.stringify({ ...plan.aim, relayPorts } satisfies AimFile),
    );
    return await runPhases(run, relay, plan);
  } catch (error) {
    if (error instanceof RunFailed && !run.isInterrupted) error.cause = run.output;
    throw error;
  } finally {
    // In this order: a client that outlived the fault would send again what was held.
    await run.close().finally(() => relay.close());
  }
}

async function runPhases(run: Run, relay: Relay, plan: DrillPlan): Promise<Drilled> {
  const { log } = run;
  let patienceOf: (stream: Stream) => number = () => HEALTHY_PATIENCE_MS;
  const sender = new Sender((stream) => patienceOf(stream));
  const moments = { healthyFrom: Infinity, faultFrom: Infinity, faultTo: Infinity };
  let crashOf = (): Exit | undefined => undefined;
  const exitOf = (): Exit | undefined => crashOf() ?? run.exit;
  const soFar = (): Drilled => ({
    ...moments,
    log,
    sent: sender.sent,
    seenUntil: exitOf()?.at ?? now(),
    exit: exitOf(),
    output: run.output,
  });
  const runStage = async (stage: Stage, mostMs: number, isOver = (): boolean => false): Promise<void> => {
    await run.until(() => {
      plan.onProgress(stage, soFar());
      return !!exitOf() || isOver() || isFull(run);
    }, mostMs);
    if (run.isInterrupted) throw new RunFailed('interrupted');
    if (isFull(run)) throw new RunFailed(`the run went past ${limitPhrase('runEvents')}`);
    if (run.exit && moments.faultFrom === Infinity)
      throw new RunFailed(`the command ${run.exit.how} before the fault`);
  };

  try {
    plan.onProgress('starting', soFar());
    await run.start(plan.command, false);
    const streams = await whenListening(run, plan.streams, plan.waitMs);
    await warmUp(run, sender, streams);
    await runStage(
      'waiting',
      streams.length > 0 ? 0 : (plan.waitMs ?? FIRST_REQUEST_MS),
      () => log.requests.length > 0,
    );
    if (log.requests.length === 0)
      throw new RunFailed(
        `no request arrived: ${whyUnseen(run) ?? 'send some once it listens, or give --send'}`,
      );

    moments.healthyFrom = now();
    sender.start(streams);
    await runStage('healthy', FIRST_LOOK_MS);
    // The first look at the events is slow, and stalls the traffic. Just before the fault, that would make a burst.
    plan.patienceOf(soFar());
    await runStage('healthy', moments.healthyFrom + plan.seconds.before * 1000 - now());
    plan.checkHealthy(soFar());

    patienceOf = plan.patienceOf(soFar());
    // A test runner ends its workers with a signal.
    crashOf = watchForCrash(log, streams.length > 0);
    relay.strike(plan.fault);
    moments.faultFrom = now();
    await runStage('fault', plan.seconds.during * 1000);
    sender.stop();
    moments.faultTo = Math.min(now(), exitOf()?.at ?? Infinity);
    await runStage('draining', Infinity, () => plan.isDecided(soFar()));
    return { ...soFar(), sent: sender.sent.map((each) => ({ ...each })) };
  } finally {
    sender.close();
  }
}
