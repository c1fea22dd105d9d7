/** The system of fixtures/measured.json: 20 workers shared by page views and checkouts. */
export function booking({
  call = {},
  fault = undefined as object | undefined,
  seed = 1,
  service = {},
} = {}): any {
  return {
    version: 1,
    seed,
    durationMs: 55_000,
    services: {
      booking: {
        workers: 20,
        routes: {
          browse: { workMs: 50 },
          checkout: { workMs: 0, calls: [{ to: 'payments.charge', ...call }] },
        },
        ...service,
      },
      payments: { routes: { charge: { workMs: 200 } } },
    },
    traffic: [
      { to: 'booking.checkout', perSecond: 15, patienceMs: 2000 },
      { to: 'booking.browse', perSecond: 40, patienceMs: 2000 },
    ],
    faults: fault ? [{ on: 'payments', fromMs: 10_000, toMs: 40_000, ...fault }] : [],
  };
}

export const BREAKER = { window: 20, minimumCalls: 10, threshold: 0.5, openMs: 5000, jitter: 0, probes: 1 };
export const SETTLED = { from: 20, to: 40 };
