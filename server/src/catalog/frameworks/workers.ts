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
