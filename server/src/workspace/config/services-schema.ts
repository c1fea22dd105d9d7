import { z } from 'zod';

const route = z.strictObject({
  perSecond: z.number().min(0).optional().describe('Requests a second.'),
  workMs: z.number().min(0).optional().describe('How long it holds a slot, apart from its outbound calls.'),
  patienceMs: z.number().positive().optional().describe('How long its callers wait.'),
});

const service = z.strictObject({
  folder: z.string().min(1).describe('Where its code is, from this file.'),
  slots: z.number().int().positive().optional().describe('How many requests it can work on at once.'),
  routes: z.record(z.string(), route).optional().describe('Traffic by route, such as "GET /events".'),
});

export const servicesSchema = z
  .record(z.string(), service)
  .describe('The processes in this repository, with the numbers that the simulation needs.');
