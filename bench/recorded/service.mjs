import process from 'node:process';
import axios from 'axios';
import express from 'express';

const app = express();
app.get('/orders/:id', async (request, response) => {
  const tax = await axios.get(`${process.env.TAX_URL}/rates/${request.params.id}`);
  const stock = await globalThis.fetch(`${process.env.STOCK_URL}/items/${request.params.id}`);
  response.json([tax.data, await stock.json()]);
});
app.get('/usage', (_request, response) => response.json(process.cpuUsage()));
const server = app.listen(0, '127.0.0.1', () => process.stdout.write(`${server.address().port}\n`));
