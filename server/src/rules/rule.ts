import type { FileInventory, Span } from '../analysis/inventory';
import type { RelatedPlace } from './finding';

export interface Report {
  at: Span;
  message: string;
  /** Entries without a place are left out. */
  related?: { at: Span | undefined; message: string }[];
  /** Set where the report stands for all of a file's calls to this dependency. */
  dependency?: string;
}

export type Rule = (inventory: FileInventory) => Report[];

export function placesIn({ related = [] }: Report): RelatedPlace[] {
  return related.filter((place): place is RelatedPlace => place.at !== undefined);
}
