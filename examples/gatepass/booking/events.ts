import { setTimeout as sleep } from 'node:timers/promises';

export interface TicketedEvent {
  id: string;
  title: string;
  priceCents: number;
}

const QUERY_MS = 50;

const events: TicketedEvent[] = [
  { id: 'harbour-lights', title: 'Harbour Lights Festival', priceCents: 4500 },
  { id: 'low-tide', title: 'Low Tide Quartet', priceCents: 2800 },
];

export async function listEvents(): Promise<TicketedEvent[]> {
  await sleep(QUERY_MS);
  return events;
}

export function findEvent(id: string): TicketedEvent | undefined {
  return events.find((event) => event.id === id);
}
