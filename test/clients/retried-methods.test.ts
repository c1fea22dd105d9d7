import got from 'got';
import ky from 'ky';
import { expect, test } from 'vitest';
import { dependency, settle } from './fixes/running';

const byGot = (url: string, methods?: ['POST']) =>
  got.post(url, { retry: { limit: 1, ...(methods && { methods }) } });
const byKy = (url: string, methods?: ['post']) =>
  ky.post(url, { retry: { limit: 1, ...(methods && { methods }) } });

test.for<[string, number, (url: string) => Promise<unknown>]>([
  ['got by default', 1, (url) => byGot(url)],
  ['got with POST among its methods', 2, (url) => byGot(url, ['POST'])],
  ['ky by default', 1, (url) => byKy(url)],
  ['ky with POST among its methods', 2, (url) => byKy(url, ['post'])],
])('after a dropped connection, %s has sent a POST %i times', async ([, requests, post]) => {
  const server = await dependency();
  server.mood = 'reset';
  await settle(post(server.url));
  expect(server.requests).toBe(requests);
});
