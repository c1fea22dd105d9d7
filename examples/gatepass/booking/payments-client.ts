import axios from 'axios';

export interface Charge {
  id: string;
}

const payments = axios.create({ baseURL: process.env.PAYMENTS_URL });

export async function charge(card: string, amountCents: number): Promise<Charge> {
  const response = await payments.post<Charge>('/charges', { card, amountCents });
  return response.data;
}
