import { randomUUID } from 'node:crypto';
import { findEvent } from './events.js';
import { charge } from './payments-client.js';

export interface Order {
  eventId: string;
  card: string;
}

export interface Ticket {
  id: string;
  eventId: string;
  chargeId: string;
}

export async function checkout(order: Order | undefined): Promise<Ticket> {
  const event = order && findEvent(order.eventId);
  if (!event) throw Object.assign(new Error('There is no such event.'), { status: 404 });

  const { id: chargeId } = await charge(order.card, event.priceCents);
  return { id: randomUUID(), eventId: event.id, chargeId };
}
