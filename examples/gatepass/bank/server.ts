import { setTimeout as sleep } from 'node:timers/promises';
import express from 'express';
import { listen } from '../listen.js';

let latencyMs = 120;

const app = express();
app.use(express.json());

app.post('/authorizations', async (request, response) => {
  await sleep(latencyMs);
  response.json({ approved: request.body?.card !== 'declined' });
});

// The stand-in's one control: how long it takes to answer.
app.put('/latency/:ms', (request, response) => {
  const ms = Number(request.params.ms);
  if (ms >= 0) latencyMs = ms;
  response.status(ms >= 0 ? 200 : 400).json({ latencyMs });
});

listen('bank', app);
