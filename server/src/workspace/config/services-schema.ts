import { z } from 'zod';
import { SLOT_KINDS } from '../../../../simulation/study/cascade';

const route = z.strictObject({
  perSecond: z.number().min(0).optional().describe('Requests a second.'),
  workMs: z.number().min(0).optional().describe('How long it holds a slot, apart from its outbound calls.'),
  patienceMs: z.number().positive().optional().describe('How long its callers wait.'),
  fanOut: z.number().int().positive().optional().describe('The usual size of a list that it fans out over.'),
});

const service = z.strictObject({
  folder: z.string().min(1).describe('Where its code is, from this file.'),
  slots: z.number().int().positive().optional().describe('How many requests it can work on at once.'),
  slotsAre: z
    .enum(SLOT_KINDS)
    .optional()
    .describe('What the slots stand for. A database connection is held across a call only in a transaction.'),
  instances: z
    .number()
    .int()
    .positive()
    .optional()
    .describe('How many copies run, each with that many slots.'),
  routes: z.record(z.string(), route).optional().describe('Traffic by route, such as "GET /events".'),
});

export const servicesSchema = z
  .record(z.string(), service)
  .describe('The processes in this repository, with the numbers that the simulation needs.');
