import { randomUUID } from 'node:crypto';
import express from 'express';
import { answerErrors } from '../errors.js';
import { listen } from '../listen.js';
import { authorize } from './bank-client.js';

const app = express();
app.use(express.json());

app.post('/charges', async (request, response) => {
  const isApproved = await authorize(request.body.card, request.body.amountCents);
  if (isApproved) response.status(201).json({ id: randomUUID() });
  else response.status(402).json({ error: 'The card was declined.' });
});

app.use(answerErrors);
listen('payments', app);
