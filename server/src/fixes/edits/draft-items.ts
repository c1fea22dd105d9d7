import { append, countLeading, getOrCreate } from '../../collections';
import type { TextEdit } from '../fix';
import type { ImportRequest } from './imports';

export type DraftItem =
  | ({ kind: 'edit'; file: string } & TextEdit)
  | ({ kind: 'import'; file: string } & ImportRequest)
  | { kind: 'append'; file: string; text: string }
  | { kind: 'create'; file: string; text: string }
  | { kind: 'revise'; file: string; edits: TextEdit[] }
  | { kind: 'name'; file: string; name: string }
  | { kind: 'shared'; key: string; value: unknown }
  | { kind: 'note'; text: string };

type ItemOf<Kind extends DraftItem['kind']> = Extract<DraftItem, { kind: Kind }>;

/** A draft's items in the order they were made, indexed so that thousands of fixes need not each read them all. */
export class DraftItems {
  private readonly items: DraftItem[] = [];
  private readonly bySubject = new Map<string, DraftItem[]>();
  /** How many items belong to fixes that are already in. */
  private acceptedCount = 0;
  /** By file, in order of place. None overlaps another, so their ends are in order too. */
  private readonly acceptedEdits = new Map<string, TextEdit[]>();

  get all(): readonly DraftItem[] {
    return this.items;
  }

  /** Those of the fix that is being written. */
  get pending(): DraftItem[] {
    return this.items.slice(this.acceptedCount);
  }

  push(item: DraftItem): void {
    this.items.push(item);
    append(this.bySubject, keyOf(item), item);
  }

  /** Takes back all but the first `count` items. */
  truncate(count: number): void {
    for (const item of this.items.splice(count)) this.bySubject.get(keyOf(item))?.pop();
  }

  acceptPending(): void {
    for (const item of this.pending) {
      if (item.kind !== 'edit') continue;
      const edits = getOrCreate(this.acceptedEdits, item.file, () => []);
      edits.splice(
        countLeading(edits, (other) => byPlace(other, item) <= 0),
        0,
        item,
      );
    }
    this.acceptedCount = this.items.length;
  }

  /** The subject is the file, the key of a shared value, or the file and a name in it. */
  of<Kind extends DraftItem['kind']>(kind: Kind, ...subject: string[]): readonly ItemOf<Kind>[] {
    return (this.bySubject.get([kind, ...subject].join('\0')) ?? []) as ItemOf<Kind>[];
  }

  acceptedEditsTouching(file: string, { start, end }: TextEdit): TextEdit[] {
    const edits = this.acceptedEdits.get(file) ?? [];
    return edits.slice(
      countLeading(edits, (other) => other.end < start),
      countLeading(edits, (other) => other.start <= end),
    );
  }

  pendingEditsIn(file: string): TextEdit[] {
    return this.pending.flatMap((item) => (item.kind === 'edit' && item.file === file ? item : []));
  }
}

export function byPlace(first: TextEdit, second: TextEdit): number {
  return first.start - second.start || first.end - second.end;
}

function keyOf(item: DraftItem): string {
  if (item.kind === 'name') return `name\0${item.file}\0${item.name}`;
  if (item.kind === 'shared') return `shared\0${item.key}`;
  return item.kind === 'note' ? 'note' : `${item.kind}\0${item.file}`;
}
