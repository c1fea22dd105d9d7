import { setTimeout as sleep } from 'node:timers/promises';

export interface Traffic {
  url: string;
  init?: RequestInit;
  perSecond: number;
  patienceMs: number;
}

export interface Answer {
  /** When the request was sent, from the start of the load. */
  atMs: number;
  isOk: boolean;
}

/** Poisson arrivals that do not wait for earlier answers, as a crowd of users does not. */
export async function sendLoad(traffic: Traffic, durationMs: number): Promise<Answer[]> {
  const gapMs = (): number => (-Math.log(1 - Math.random()) * 1000) / traffic.perSecond;
  const start = performance.now();
  const answers: Promise<Answer>[] = [];
  for (let atMs = gapMs(); atMs < durationMs; atMs += gapMs()) {
    await sleep(Math.max(0, start + atMs - performance.now()));
    answers.push(send(traffic, atMs));
  }
  return Promise.all(answers);
}

async function send({ url, init, patienceMs }: Traffic, atMs: number): Promise<Answer> {
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(patienceMs) });
    await response.arrayBuffer();
    return { atMs, isOk: response.ok };
  } catch {
    return { atMs, isOk: false };
  }
}
