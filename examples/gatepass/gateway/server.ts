import express from 'express';
import { answerErrors } from '../errors.js';
import { listen } from '../listen.js';

const BOOKING_URL = process.env.BOOKING_URL;

const app = express();
app.use(express.json());

app.get('/events', async (_request, response) => {
  const answer = await fetch(`${BOOKING_URL}/events`);
  response.status(answer.status).json(await answer.json());
});

app.post('/checkouts', async (request, response) => {
  const answer = await fetch(`${BOOKING_URL}/checkouts`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(request.body),
  });
  response.status(answer.status).json(await answer.json());
});

app.use(answerErrors);
listen('gateway', app);
