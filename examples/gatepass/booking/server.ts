import express from 'express';
import { answerErrors } from '../errors.js';
import { listen } from '../listen.js';
import { checkout } from './checkout.js';
import { listEvents } from './events.js';
import { slots } from './slots.js';

const app = express();
app.use(express.json());
app.use(slots(20));

app.get('/events', async (_request, response) => {
  response.json(await listEvents());
});

app.post('/checkouts', async (request, response) => {
  response.status(201).json(await checkout(request.body));
});

app.use(answerErrors);
listen('booking', app);
