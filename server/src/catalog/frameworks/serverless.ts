import type { FrameworkEntry } from '../framework-entry';

const deadlineExport = 'maxDuration';
const HTTP_METHODS = /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS/;

const REMIX = /@remix-run\/.+|@react-router\/.+/;
const REMIX_ROUTE = /.*\/routes(\/.+?)(?:\/route|\/index)?\.\w+/;
const SVELTE_PAGE = /.*\/routes((?:\/.+)?)\/\+(?:page|layout)\.server\.\w+/;

export const serverless: FrameworkEntry[] = [
  {
    id: 'remix',
    packages: [],
    exports: [
      { file: REMIX_ROUTE, name: /loader/, kind: 'route', method: 'GET', isFlat: true },
      { file: REMIX_ROUTE, name: /action/, kind: 'route', method: 'POST', isFlat: true, needs: REMIX },
      { file: /.*/, name: /loader|action/, kind: 'route', needs: REMIX },
    ],
  },
  {
    id: 'sveltekit',
    packages: [],
    exports: [
      { file: /.*\/routes((?:\/.+)?)\/\+server\.\w+/, name: HTTP_METHODS, kind: 'route' },
      { file: SVELTE_PAGE, name: /load/, kind: 'route', method: 'GET' },
      { file: /.*\/hooks\.server\.\w+/, name: /handle\w*/, kind: 'route' },
    ],
    properties: [
      { key: /.+/, kind: 'route', exportedFrom: SVELTE_PAGE, exportedAs: 'actions', method: 'POST' },
    ],
  },
  {
    id: 'cloudflare',
    packages: ['cloudflare:workers'],
    properties: [
      { key: /fetch/, kind: 'function', exportedFrom: /.*/ },
      { key: /scheduled/, kind: 'schedule', exportedFrom: /.*/ },
      { key: /queue|email|tail/, kind: 'job', exportedFrom: /.*/ },
    ],
    methods: [
      { of: /WorkerEntrypoint|DurableObject/, name: /fetch|webSocketMessage/, kind: 'function' },
      {
        of: /WorkerEntrypoint|DurableObject|WorkflowEntrypoint/,
        name: /queue|scheduled|alarm|run/,
        kind: 'job',
      },
    ],
    exports: [{ file: /.*\/functions(\/.+?)(?:\/index)?\.\w+/, name: /onRequest\w*/, kind: 'route' }],
  },
  {
    id: 'service-worker',
    packages: ['globalThis'],
    registrations: [{ path: /(self\.)?addEventListener/, event: /fetch|scheduled/, kind: 'function' }],
  },
  {
    id: 'cloud-functions',
    packages: ['firebase-functions', '@google-cloud/functions-framework', '@azure/functions'],
    registrations: [
      {
        path: /(.+\.)?(onSchedule|onRun|timer)/,
        kind: 'schedule',
        period: [{ argument: 0 }, { argument: 1, option: 'schedule' }],
      },
      { path: /(.+\.)?(on[A-Z]\w+|http|cloudEvent)|app\.\w+/, kind: 'function' },
    ],
  },
  {
    id: 'medusa',
    packages: [],
    exports: [{ file: /.*\/(?:subscribers|jobs)\/.+/, name: /default/, kind: 'job', needs: /@medusajs\/.+/ }],
  },
  {
    id: 'next',
    packages: [],
    exports: [
      { file: /.*\/app((?:\/.+)?)\/route\.\w+/, name: HTTP_METHODS, kind: 'route', deadlineExport },
      {
        file: /.*\/app((?:\/.+)?)\/page\.\w+/,
        name: /default|generateMetadata/,
        kind: 'route',
        deadlineExport,
      },
      { file: /.*\/pages(\/api\/.+?)(?:\/index)?\.\w+/, name: /default/, kind: 'route', deadlineExport },
      {
        file: /.*\/app((?:\/.+)?)\/(?:layout|sitemap|opengraph-image)\.\w+/,
        name: /default|generateMetadata/,
        kind: 'route',
      },
      {
        file: /.*\/(?:middleware|proxy)\.\w+/,
        name: /default|middleware|proxy/,
        kind: 'route',
        needs: /next/,
      },
      { file: /.*\/instrumentation\.\w+/, name: /register/, kind: 'start-up' },
      { file: /.*/, name: /getStaticProps|getStaticPaths|generateStaticParams/, kind: 'start-up' },
      { file: /(\/api\/.+?)(?:\/index)?\.\w+/, name: /default/, kind: 'route', needs: /@vercel\/node/ },
      { file: /.*/, name: /getServerSideProps/, kind: 'route', deadlineExport },
      { file: /.*/, name: /.+/, kind: 'route', directive: 'use server' },
      { file: /.*/, name: HTTP_METHODS, kind: 'route', deadlineExport },
    ],
  },
  {
    id: 'lambda',
    packages: [],
    exports: [{ file: /.*/, name: /handler|lambdaHandler/, kind: 'function', deadlineExport }],
  },
];
