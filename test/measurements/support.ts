import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { importTraces, type ImportOptions } from '../../server/src/measurements/import-traces';
import { project, type Files } from '../support/project';

export const FIXTURES = path.join(__dirname, 'fixtures');
export const STORED = 'seawall-measurements.json';
export const sample = (name: string) => path.join(FIXTURES, 'shop/traces', name);
export const sampleText = (name: string) => gunzipSync(readFileSync(sample(name))).toString();

export const SHOP: Files = Object.fromEntries(
  ['package.json', ...readdirSync(`${FIXTURES}/shop/src`).map((name) => `src/${name}`)].map((name) => [
    name,
    readFileSync(`${FIXTURES}/shop/${name}`, 'utf8'),
  ]),
);

export function importing(files: Files) {
  const made = project(files);
  const { root, reviewer } = made;
  const storedText = () => readFileSync(`${root}/${STORED}`, 'utf8');
  const importFiles = async (names: string[], options: Partial<ImportOptions> = {}) => {
    const paths = names.map((name) => path.resolve(root, name));
    const imported = await importTraces(reviewer, paths, { folder: root, ...options });
    reviewer.workspace.changedOnDisk(imported.written);
    return { ...imported, ...imported.results[0]!.figures };
  };
  const importText = (text: string | Uint8Array, options?: Partial<ImportOptions>) => {
    made.write('traces.json', text);
    return importFiles(['traces.json'], options);
  };
  return { ...made, storedText, importFiles, importText };
}

export interface Request {
  /** Such as `GET /orders/7`. */
  to: string;
  route?: string;
  /** Each like `POST http://pay.internal/charges 120`, with its milliseconds. */
  calls?: string[];
  times?: number;
  service?: string;
  /** The time before the first of them, and between the others. */
  afterMs?: number;
  everyMs?: number;
  /** Taken from a queue, which `to` names. */
  isJob?: boolean;
}

let traces = 0;

/** OTLP lines with ten requests a second, unless they say otherwise. */
export function otlp(...requests: Request[]): string {
  let clock = 1_800_000_000_000;
  const lines = requests.flatMap(
    ({ to, route, calls = [], times = 20, service = 'app', afterMs = 0, everyMs = 100, isJob }) =>
      Array.from({ length: times }, (_, index) => {
        const traceId = (++traces).toString(16).padStart(32, '0');
        clock += everyMs + (index === 0 ? afterMs : 0);
        const span = (
          id: number,
          kind: number,
          ms: number,
          attributes: Record<string, string | undefined>,
        ) => ({
          traceId,
          spanId: String(id).padStart(16, '0'),
          parentSpanId: id > 1 ? '1'.padStart(16, '0') : '',
          kind,
          startTimeUnixNano: `${clock}000000`,
          endTimeUnixNano: `${clock + ms}000000`,
          attributes: Object.entries(attributes).map(([key, stringValue]) => ({
            key,
            value: { stringValue },
          })),
        });
        const [method, path] = to.split(' ');
        const made = calls.map((call) => call.split(' '));
        const longest = Math.max(0, ...made.map(([, , ms = 50]) => Number(ms)));
        const spans = [
          ...made.map(([verb, url, ms = 50], index) =>
            span(index + 2, 3, Number(ms), { 'http.request.method': verb, 'url.full': url }),
          ),
          isJob
            ? span(1, 5, longest + 10, { 'messaging.destination.name': to })
            : span(1, 2, longest + 10, {
                'http.request.method': method,
                'url.path': path,
                'http.route': route,
              }),
        ];
        const resource = { attributes: [{ key: 'service.name', value: { stringValue: service } }] };
        return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
      }),
  );
  return `${lines.join('\n')}\n`;
}

/** An Express service named `app`. */
export function app(code: string, more: Files = {}): Files {
  return {
    'package.json':
      '{ "name": "app", "dependencies": { "express": "5.3.0", "axios": "1.23.0", "stripe": "18.0.0" } }',
    'app.ts': `import express from 'express';\nconst app = express();\n${code}\n`,
    ...more,
  };
}
