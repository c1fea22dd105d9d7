import { expect, test } from 'vitest';
import { project } from '../support/project';
import { filesIn } from './check';

/** Each call must have the name that its line gives after `// =>`. */
function checkNames(text: string) {
  const files = filesIn(text);
  const { calls, reviewer } = project(files);
  const sources = Object.keys(files).filter((name) => name.endsWith('.ts'));
  const wanted = sources.flatMap((file) =>
    files[file].split('\n').flatMap((line, index) => {
      const name = /\/\/ => (.+)/.exec(line)?.[1];
      return name ? `${file}:${index + 1} ${name}` : [];
    }),
  );
  const found = sources.flatMap((file) =>
    calls(file).map(
      ({ at, dependency }) =>
        `${file}:${reviewer.workspace.position(at.file, at.start).line} ${dependency.name}`,
    ),
  );
  expect(found).toEqual(wanted);
}

test.each(
  Object.entries({
    "a class for one service gives its name, and a base class none of its heirs'": `
import axios from 'axios';
abstract class ArrBase {
  protected http;
  constructor(url: string) { this.http = axios.create({ baseURL: url }); }
  status() { return this.http.get('/status'); } // => Arr
}
class RadarrAPI extends ArrBase { movies() { return this.http.get('/movie'); } } // => Radarr
class SonarrAPI extends ArrBase { series() { return this.http.get('/series'); } } // => Sonarr
export const run = (settings) => [new RadarrAPI(settings.radarr.url).movies(), new SonarrAPI(settings.sonarr.url).series()];`,

    "a subclass that is handed its address does not take its sibling's": `
import axios from 'axios';
abstract class BaseApi {
  protected http;
  constructor(baseURL: string) { this.http = axios.create({ baseURL }); }
  protected get(path: string) { return this.http.get(path); } // => the hosts of BaseApi.get
}
class RadarrApi extends BaseApi { constructor(settings) { super(settings.url); } movies() { return this.get('/movie'); } } // => Radarr
class TmdbApi extends BaseApi { constructor() { super('https://tmdb.example.com'); } find() { return this.get('/find'); } } // => tmdb.example.com
export const run = (settings) => [new RadarrApi(settings).movies(), new TmdbApi().find()];`,

    'a base that a setting gives to new URL': `
// file: jellyfin/index.ts
export function createClient(settings) {
  const request = (path) => fetch(new URL(path, settings.baseUrl)); // => Jellyfin
  return { users: () => request('/Users') };
}`,

    'a caller that gives no address makes no call': `
async function attach(url: string) { await fetch(url); } // => the hosts of attach
async function notify(message: { text: string; image?: string }) { if (message.image) await attach(message.image); }
export const one = () => notify({ text: 'a', image: 'https://img.example.com/a' }); // => img.example.com
export const two = () => notify({ text: 'a', image: 'https://cdn.example.org/a' }); // => cdn.example.org
export const plain = () => notify({ text: 'a' });`,

    'two settings in one class keep their own names': `
export class OrdersService {
  constructor(private config) {}
  bill() { return fetch(this.config.billingUrl); } // => Billing
  find() { return fetch(\`\${this.config.search.baseUrl}/q\`); } // => Search
  tell() { return fetch(this.config.webhookUrl); } // => Orders webhook
}`,

    'a variable, a file or a folder names a plain setting': `
import axios from 'axios';
import { settings } from 'own-settings';
const ledgerClient = axios.create({ baseURL: settings.url });
export const post = () => ledgerClient.post('/entries'); // => Ledger
// file: agents/gotify.ts
export const send = (settings) => fetch(\`\${settings.options.url}/message\`); // => Gotify
// file: tax-office/client.ts
export const rate = (config) => fetch(config.url); // => TaxOffice`,

    'a host from data is named by its function': `
export async function importFile(url: string) { return fetch(url); } // => the hosts of importFile
// file: app/preview/route.ts
export async function POST(request: Request) { return fetch((await request.json()).link); } // => the hosts of preview/route.ts`,

    'subclasses do not lend their hosts or variables to the base class': `
abstract class Sso { protected base = ''; me() { return fetch(this.base); } } // => Sso
export class Red extends Sso { protected base = 'https://red.example.com/me'; }
export class Blue extends Sso { protected base = 'https://blue.example.com/me'; }
abstract class Pager { protected abstract base: string; ring() { return fetch(this.base); } } // => Pager
export class Day extends Pager { protected base = process.env.DAY_URL; }
export class Night extends Pager { protected base = process.env.NIGHT_URL; }`,

    'the live host stands for its sandbox, but no host for another vendor': `
export const pay = (isTrial) => fetch(isTrial ? 'https://sandbox.pay.example/a' : 'https://api.pay.example/a'); // => api.pay.example
export const locate = (isNew) => fetch(isNew ? 'https://maps.one.example/a' : 'https://geo.two.example/a'); // => the hosts of locate
export const list = () => fetch(new URL('v1/items', 'https://stock.example.com')); // => stock.example.com`,

    'a typed client does not take the name of one that never leaves its file': `
import axios from 'axios';
const search = axios.create({ baseURL: 'https://search.example.com', timeout: 1000 });
export const find = () => search.get('/q'); // => search.example.com
// file: invoices.ts
import type { AxiosInstance } from 'axios';
export class InvoiceApi {
  constructor(private http: AxiosInstance) {}
  list() { return this.http.get('/invoices'); } // => Invoice
}`,

    'seawall.json may hold the name or the expression': `
export const bill = (config) => fetch(config.billingUrl); // => config.billingUrl
export const find = (config) => fetch(config.searchUrl); // => Search
// file: seawall.json
{ "dependencies": { "config.billingUrl": { "p99Ms": 100 } } }`,
  }),
)('%s', (_, text) => checkNames(text));

test("figures in seawall.json reach a dependency by its owner's name", () => {
  const { calls } = project({
    'a.ts': 'export const find = (config) => fetch(config.searchUrl);',
    'seawall.json': '{ "dependencies": { "Search": { "p99Ms": 300 } } }',
  });
  expect(calls('a.ts')[0]?.dependency).toMatchObject({ name: 'Search', p99Ms: 300, hostVaries: true });
});
