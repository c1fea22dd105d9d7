import { onTestFinished, vi } from 'vitest';
import type { Addition } from '../../../server/src/fixes/module/additions';
import { mendModule } from '../../../server/src/fixes/module/released';
import { render } from '../../../server/src/fixes/module/render';
import { textAfter } from '../../../server/src/fixes/fix';
import { released, withModule } from '../../fixes/support/module';
import { MODULES } from './running';

async function loaded(text: string) {
  const { root } = withModule({ 'resilience.ts': text }, MODULES);
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  onTestFinished(() => warn.mockRestore());
  const log = () =>
    warn.mock.calls.map(([line]) => String(line)).filter((line) => line.includes(' for stock'));
  return { ...(await import(`${root}/resilience.ts`)), log };
}

/** The exports of today's module. `library` is cockatiel, cockatiel4 or opossum. */
export function moduleOn(library: string, additions: Addition[] = []) {
  const engine = library === 'opossum' ? library : 'cockatiel';
  return loaded(render({ engine, dialect: 'typescript', additions }).replace(`"${engine}"`, `"${library}"`));
}

export const releasedOn = (engine: string) => loaded(released(`${engine}.ts`));

export function mendedOn(engine: string) {
  const made = withModule({ 'resilience.ts': released(`${engine}.ts`) });
  const outcome = made.attempt(mendModule);
  if ('withheld' in outcome) throw new Error(outcome.withheld);
  return loaded(textAfter(outcome.files[0]!));
}

/** The released module has no defaults. */
export const BREAKER = {
  window: 20,
  minimumCalls: 10,
  threshold: 0.5,
  openMs: 60_000,
  jitter: 0.2,
  probes: 1,
};

export const isRejection = (error: any) =>
  !!(error?.isBrokenCircuitError || error?.code === 'EOPENBREAKER' || error?.reason === 'breaker-open');
