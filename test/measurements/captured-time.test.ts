import { expect, it } from 'vitest';
import { app, importing, otlp, type Request } from './support';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const CODE = app(`app.get('/a', () => 1);`);
const burst = (times: number, everyMs: number, afterMs = 0): Request => ({
  to: 'GET /a',
  times,
  everyMs,
  afterMs,
});
const repeated = (count: number, request: Request): Request[] => Array.from({ length: count }, () => request);

it.each<[string, Request[], number]>([
  ['two ten-minute captures a day apart', repeated(2, burst(601, SECOND, DAY)), 20 * MINUTE],
  ['a week of daily captures', repeated(7, burst(121, 5 * SECOND, DAY)), 70 * MINUTE],
  ['two short captures', repeated(2, burst(41, SECOND, HOUR)), 80 * SECOND],
  ['two captures of a quiet service', repeated(2, burst(31, 10 * MINUTE, 7 * DAY)), 10 * HOUR],
  ['a capture and a stray request', [burst(1, 0), burst(601, SECOND, DAY)], 10 * MINUTE],
  ['a request every 20 minutes', [burst(73, 20 * MINUTE)], DAY],
  ['a lull in light traffic', repeated(2, burst(31, MINUTE, 9 * MINUTE)), 70 * MINUTE],
  ['a few visits, each with many requests', repeated(3, burst(31, 100, HOUR)), 2 * HOUR + 9200],
  [
    'a route that is called in hourly batches',
    repeated(5, burst(61, SECOND, HOUR - 61 * SECOND)),
    4 * HOUR + MINUTE,
  ],
  [
    'a nightly batch of jobs',
    repeated(2, { ...burst(601, SECOND, DAY - 601 * SECOND), isJob: true }),
    DAY + 10 * MINUTE,
  ],
])('counts the time of %s', async (_, requests, ms) => {
  const { seconds } = await importing(CODE).importText(otlp(...requests));
  expect(seconds).toBe(ms / 1000);
});

it('gives two captures in one file the rate of each, in any order of lines', async () => {
  const lines = otlp(...repeated(2, burst(600, SECOND, DAY)))
    .trim()
    .split('\n');
  const { routes } = await importing(CODE).importText(lines.reverse().join('\n'));
  expect(routes['GET /a']!.perSecond).toBeCloseTo(1, 2);
});

it('counts the usual gap between the rotated files of a quiet service', async () => {
  const lines = otlp(burst(12, 20 * MINUTE))
    .trim()
    .split('\n');
  const service = importing({
    ...CODE,
    'a.json': lines.slice(0, 6).join('\n'),
    'b.json': lines.slice(6).join('\n'),
  });
  expect((await service.importFiles(['a.json', 'b.json'])).seconds).toBe(11 * 20 * 60);
});
