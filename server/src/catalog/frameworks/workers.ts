import type { FrameworkEntry } from '../framework-entry';

export const workers: FrameworkEntry[] = [
  {
    id: 'bullmq',
    packages: ['bullmq'],
    registrations: [
      { path: /Worker/, kind: 'job', concurrency: { argument: 2, option: 'concurrency', otherwise: 1 } },
    ],
  },
  {
    id: 'bull',
    packages: ['bull'],
    registrations: [{ path: /.+\.process/, kind: 'job', concurrency: { argument: -2, otherwise: 1 } }],
  },
  {
    id: 'job-queues',
    packages: ['pg-boss', 'agenda', '@hokify/agenda', 'bee-queue', 'kue'],
    callsOut: true,
    registrations: [{ path: /.+\.(work|define|process)/, kind: 'job' }],
  },
  {
    id: 'graphile-worker',
    packages: ['graphile-worker'],
    callsOut: true,
    registrations: [{ path: /run|runOnce/, kind: 'job', isNamedByHandler: true }],
  },
  {
    id: 'workflows',
    packages: ['inngest', '@trigger.dev/sdk'],
    callsOut: true,
    registrations: [
      {
        path: /.+\.createFunction|(schedules\.)?task|schemaTask/,
        kind: 'job',
        nameAt: [{ argument: 0, option: 'id' }],
      },
    ],
  },
  {
    id: 'temporal',
    packages: [],
    exports: [{ file: /.*\/activities(?:\/.+)?\.\w+/, name: /.+/, kind: 'job', needs: /@temporalio\/.+/ }],
  },
  {
    id: 'cron',
    packages: ['node-cron', 'cron', 'croner', 'node-schedule'],
    registrations: [
      {
        path: /schedule|scheduleJob|createTask|Cron|CronJob(\.from)?|job/,
        kind: 'schedule',
        period: [
          { argument: 0 },
          { argument: 0, option: 'cronTime' },
          { argument: 0, option: 'rule' },
          { argument: -2 },
        ],
      },
    ],
  },
  {
    id: 'timers',
    packages: ['globalThis', 'timers'],
    registrations: [{ path: /setInterval/, kind: 'schedule', period: [{ argument: 1 }] }],
  },
];
