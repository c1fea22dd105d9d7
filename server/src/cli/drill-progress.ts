import type { Drilled, Stage } from '../../../runtime/drill';
import type { DrillSettings } from '../drill/judge';
import { counted } from '../rules/wording';
import { plain } from './terminal';

/** A terminal's line is rewritten; a log gets a new one, so less often. */
const EVERY_MS = process.stderr.isTTY ? 250 : 5000;
const FAULT_WORDS = { hang: 'hangs', slow: 'is slow', down: 'is down' };

/** Says on standard error where a drill stands. */
export class DrillProgress {
  private last = { stage: '', at: 0 };

  constructor(
    private readonly dependency: string,
    private readonly settings: DrillSettings,
  ) {}

  readonly show = (stage: Stage, drilled: Drilled): void => {
    if (stage === this.last.stage && drilled.seenUntil - this.last.at < EVERY_MS) return;
    const isRepeat = stage === this.last.stage && ['waiting', 'draining'].includes(stage);
    if (isRepeat || (stage === 'waiting' && drilled.sent.length > 0)) return;
    this.last = { stage, at: drilled.seenUntil };
    const line = plain(this.describe(stage, drilled));
    this.clear();
    const isRewritten = process.stderr.isTTY && stage !== 'waiting';
    process.stderr.write(
      isRewritten ? `${line.slice(0, (process.stderr.columns || 80) - 1)}\r` : `${line}\n`,
    );
  };

  readonly clear = (): void => {
    if (process.stderr.isTTY) process.stderr.clearLine(0);
  };

  private describe(stage: Stage, { log, healthyFrom, faultFrom, seenUntil }: Drilled): string {
    const { fault, seconds } = this.settings;
    const phase = (title: string, from: number, length: number): string => {
      const requests = log.requests.filter(({ at }) => at >= from);
      const served = requests.filter(({ status = 500, leftAt }) => status < 500 && leftAt === undefined);
      const inFlight = log.calls.filter(({ isAimedAt, endedAt }) => isAimedAt && endedAt === undefined);
      const counts = `${served.length} of ${counted(requests.length, 'request')} served, ${counted(inFlight.length, 'call')} in flight`;
      return `${title}, ${Math.floor((seenUntil - from) / 1000)} of ${length} s${requests.length > 0 ? `: ${counts}` : ''}`;
    };
    switch (stage) {
      case 'starting':
        return 'Starting the service';
      case 'waiting':
        return `It listens on port ${[...new Set(log.listeners.map(({ port }) => port))].join(', ')}. Send it traffic for ${seconds.before + seconds.during} s; the drill begins with the first request.`;
      case 'healthy':
        return phase('Healthy', healthyFrom, seconds.before);
      case 'fault':
        return phase(`${this.dependency} ${FAULT_WORDS[fault.kind]}`, faultFrom, seconds.during);
      case 'draining':
        return 'Waiting for the last requests to end';
    }
  }
}
