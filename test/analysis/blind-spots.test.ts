import { expect, test } from 'vitest';
import { project } from '../support/project';
import { checkEach, filesIn } from './check';

/** The sites of a project's blind spots must be just the lines that end in `// blind: MODULE`. */
function checkSites(_: string, text: string) {
  const files: Record<string, string> = filesIn(text);
  const { review, reviewer } = project(files);
  const sources = Object.keys(files).filter((name) => /\.[jt]s$/.test(name));
  const found = sources.flatMap((name) =>
    review(name).inventory!.blindSpots.flatMap(({ module, sites }) =>
      sites.map(({ file, start }) => `${name}:${reviewer.workspace.position(file, start).line} ${module}`),
    ),
  );
  const marked = sources.flatMap((name) =>
    files[name]!.split('\n').flatMap((line, index) =>
      [...line.matchAll(/\/\/ blind: (.+)/g)].map(([, module]) => `${name}:${index + 1} ${module}`),
    ),
  );
  expect(found.sort()).toEqual(marked.sort());
}

test.each(
  Object.entries({
    'each way of waiting': `
import { Weather } from 'sunny';
import { firstValueFrom } from 'rxjs';
const sdk = new Weather();
export async function load(cities: string[]) {
  await sdk.today(); // blind: sunny
  await sdk.find({ city: 1 }); // blind: sunny
  sdk.today().then(console.log).catch(console.log); // blind: sunny
  await Promise.all(cities.map((city) => sdk.today(city))); // blind: sunny
  await Promise.all([sdk.today(), 1]); // blind: sunny
  const later = sdk.today(); // blind: sunny
  await later;
  for await (const each of sdk.stream()) console.log(each); // blind: sunny
  await firstValueFrom(sdk.watch()); // blind: sunny
  await new Promise((resolve) => sdk.today('a', (error, result) => resolve(result))); // blind: sunny
  return sdk.GetForecast(); // blind: sunny
}
export const today = () => sdk.today(); // blind: sunny`,

    'what nobody waits for': `
import { Weather, Ok, label, readSync } from 'sunny';
export async function load(cities: string[]) {
  const sdk = new Weather();
  sdk.setUnits('metric');
  await readSync();
  return cities.length > 0 ? Ok(cities.map((city) => label(city))) : undefined;
}
export const title = (city: string): string => label(city);`,

    'local packages, and their few remote members': `
import { hash } from 'bcrypt';
import * as cheerio from 'cheerio';
import { readFile } from 'node:fs/promises';
import { ConfigService } from '@nestjs/config';
import { ClientProxy } from '@nestjs/microservices';
import { lastValueFrom } from 'rxjs';
export async function load(config: ConfigService, orders: ClientProxy) {
  await hash(await readFile(await config.get('API_URL')));
  await cheerio.load('<p>');
  await cheerio.fromURL('https://a.example.com'); // blind: cheerio
  await lastValueFrom(orders.send('total', 1)); // blind: @nestjs/microservices
}`,

    "Prisma's client, before it is generated": `
import { Prisma, PrismaClient } from './generated/prisma/client';
import { mail } from './generated/mail';
const prisma = new PrismaClient();
export async function load(tx: Prisma.TransactionClient) {
  await prisma.user.count();
  await tx.user.count();
  await mail.send(); // blind: ./generated/mail
}`,

    'packages that seawall.json calls local': `
import { one } from '@acme/text/lib';
import { two } from 'shapes';
import { three } from 'shapes-remote';
export async function load() {
  await one();
  await two();
  await three(); // blind: shapes-remote
}
// file: seawall.json
{ "localModules": ["@acme/*", "shapes"] }`,

    'an SDK that is known by its type': `
import type { Weather } from 'sunny';
import { container } from 'tsyringe';
export class Report {
  private field!: Weather;
  constructor(private given: Weather, private all: { sdk: Weather }) {}
  async load(other: import('sunny').Weather) {
    await this.field.cities.list(); // blind: sunny
    await this.given.today(); // blind: sunny
    await this.all.sdk.today(); // blind: sunny
    await other.today(); // blind: sunny
    const found: Weather = container.resolve('weather');
    await found.today(); // blind: sunny
  }
}
// file: b.js
/** @param {import('sunny').Weather} sdk */
export const load = async (sdk) => await sdk.today(); // blind: sunny`,

    'an SDK that is handed to code without types': `
// file: report.js
export class Report {
  constructor(sdk) { this.sdk = sdk; }
  async load() { await this.sdk.today(); } // blind: sunny
}
export async function load({ weather }) { await weather.today(); } // blind: sunny
// file: main.js
import { Weather } from 'sunny';
import { load, Report } from './report.js';
new Report(new Weather());
load({ weather: new Weather() });`,

    'what a token stands for': `
import { Inject } from '@nestjs/common';
import { RAIN } from 'rainy';
export class Report {
  @Inject('NOWHERE') private field;
  constructor(@Inject('SUN') private sun: any, @Inject(RAIN) private rain, @Inject('OWN') private own) {}
  async load() {
    await this.sun.today(); // blind: sunny
    await this.rain.today(); // blind: rainy
    await this.field.today(); // blind: @Inject(NOWHERE)
    await this.own.today();
  }
}
// file: providers.ts
import { Weather } from 'sunny';
class Own { async today() {} }
export const providers = [{ provide: 'SUN', useFactory: () => new Weather() }, { provide: 'OWN', useClass: Own }];`,
  }),
)('%s', checkSites);

test('a declared client is a call, by any name and wherever only its type is known', () => {
  const { review } = project({
    'a.ts': `import type { Weather } from 'sunny';
export class Report { private sdk!: Weather; async load() { await this.sdk.today(); await this.sdk.find(1); } }`,
    'seawall.json': '{ "clients": [{ "module": "sunny", "calls": ["Weather.today", "Weather.find"] }] }',
  });
  const { calls, blindSpots } = review('a.ts').inventory!;
  expect([calls.map(({ dependency }) => dependency.name), blindSpots]).toEqual([['sunny', 'sunny'], []]);
});

const QUIET = `
// file: seawall.json
{ "rules": { "missing-breaker": "off", "missing-bulkhead": "off" } }`;

checkEach({
  'a client that is known by an import type': `
type Http = import('axios').AxiosInstance;
export const one = (http: import('axios').AxiosInstance) => http.get('/a'); // seen
export const two = (http: Http) => http.get('/a'); // seen
export const three = (http: typeof import('axios').default) => http.get('https://a.example.com'); // !
// file: client.ts
import axios from 'axios';
export const api = axios.create({ timeout: 500 });${QUIET}`,

  'a client that is known by a JSDoc type': `
// file: a.js
/** @import { AxiosInstance } from 'axios' */
/** @typedef {import('axios').AxiosInstance} Http */
/**
 * @typedef {object} Tools
 * @property {Http} http
 */
/** @param {import('axios').AxiosInstance} http */
export const one = (http) => http.get('/a'); // seen
/** @param {?AxiosInstance} http */
export function two(http) { return http.get('/a'); } // seen
/** @param {Tools} tools */
export function three({ http }) { return http.get('/a'); } // seen
/**
 * @param {object} tools
 * @param {Http} tools.http
 */
export function four(tools) { return tools.http.get('/a'); } // seen
export const five = (tools) => /** @type {Http} */ (tools.http).get('/a'); // seen
export class Six {
  /** @type {Http} */
  field;
  constructor(tools) {
    /** @type {Http} */
    this.http = tools.http;
  }
  first() { return this.field.get('/a'); } // seen
  second() { return this.http.get('/a'); } // seen
}
// file: client.js
import axios from 'axios';
export const api = axios.create({ timeout: 500 });${QUIET}`,

  'a client that is known by a token has the timeout of its provider': `
import { Inject } from '@nestjs/common';
import { Tokens } from './tokens';
interface Http { get(path: string): Promise<unknown> }
export class Stock {
  @Inject('SLOW') private field: any;
  constructor(@Inject('SLOW') private slow: Http, @Inject(Tokens.Quick) private quick) {}
  one() { return this.slow.get('/a'); } // !
  two() { return this.field.get('/a'); } // !
  three() { return this.quick.get('/a'); } // seen
}
// file: tokens.ts
export const Tokens = { Quick: Symbol() };
// file: providers.ts
import axios from 'axios';
import { Tokens } from './tokens';
export const slow = { provide: 'SLOW', useValue: axios.create({ baseURL: 'https://a.example.com' }) };
export const quick = { provide: Tokens.Quick, useFactory: async () => axios.create({ timeout: 500 }) };${QUIET}`,
});
