import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { check } from './check';
import { SCRATCH } from './corpus';
import { median, ratioOf, type Figure } from './measure';

const FEATURES = 200;
const ROUNDS = 3;

const SHARED_WRAPPER = `export async function request(url: string, init: RequestInit = {}) {
  const response = await fetch(url, init);
  return response.json();
}
`;

/** The hard case: every feature uses the same names, and the same wrapper. */
function featureFiles(index: number): Record<string, string> {
  return {
    'client.ts': `import axios from 'axios';
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
import { request } from '../http';
export default class Client {
  private readonly http = axios.create({ baseURL: 'https://api${index}.example.com' });
  private readonly breaker = circuitBreaker(handleAll, { halfOpenAfter: 10_000, breaker: new ConsecutiveBreaker(5) });
  constructor() {
    this.http.interceptors.request.use((config) => config);
    this.breaker.onBreak(console.warn);
  }
  load(id: string) { return this.breaker.execute(() => this.http.get(\`/items/\${id}\`)); }
  audit(id: string) {
    return request(\`https://audit${index}.example.com/\${id}\`${index % 2 ? ', { signal: AbortSignal.timeout(500) }' : ''});
  }
}
`,
    'service.ts': `import Client from './client';
const client = new Client();
export async function show(id: string) {
  await client.audit(id);
  return (await client.load(id)).data;
}
`,
    'routes.ts': `import { Router } from 'express';
import { show } from './service';
export const router = Router();
router.get('/feature${index}/:id', async (request, response) => response.json(await show(request.params.id)));
`,
  };
}

function secondsToCheck(features: number): number {
  const folder = path.join(SCRATCH, 'generated');
  rmSync(folder, { recursive: true, force: true });
  for (let index = 0; index < features; index++) {
    mkdirSync(path.join(folder, `feature${index}`), { recursive: true });
    for (const [name, text] of Object.entries(featureFiles(index)))
      writeFileSync(path.join(folder, `feature${index}`, name), text);
  }
  writeFileSync(path.join(folder, 'http.ts'), SHARED_WRAPPER);
  return median(Array.from({ length: ROUNDS }, () => check(folder).seconds));
}

export function measureScaling(): Figure[] {
  const what = `check of ${10 * FEATURES} generated features / of ${FEATURES}`;
  return [ratioOf(what, secondsToCheck(10 * FEATURES), secondsToCheck(FEATURES), 's', 12)];
}
