import type { FrameworkEntry } from '../framework-entry';

const deadlineExport = 'maxDuration';
const HTTP_METHODS = /GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS/;

export const serverless: FrameworkEntry[] = [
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
