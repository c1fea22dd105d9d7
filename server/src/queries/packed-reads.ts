import { UNCHECKED, type Read } from './reads';

/** Reads as flat lists, in which what several answers share stands once. */
export interface PackedReads {
  keys: string[];
  fingerprints: string[];
  /** For each set, its size and then its members: a set's place in this order, or an input's place negated. */
  sets: Int32Array;
  roots: Int32Array;
}

export function packReads(reads: readonly Read[]): PackedReads {
  const keys: string[] = [];
  const fingerprints: string[] = [];
  const sets: number[] = [];
  const ids = new Map<Read, number>();
  let count = 0;
  const add = (read: Read): number => {
    if (!('members' in read)) {
      fingerprints.push(read.fingerprint);
      return -keys.push(read.key);
    }
    const members = new Set(read.members.map(idOf));
    if (members.size === 1) return [...members][0] as number;
    sets.push(members.size);
    members.forEach((member) => sets.push(member));
    return count++;
  };
  const idOf = (read: Read): number => {
    const id = ids.get(read) ?? add(read);
    ids.set(read, id);
    return id;
  };
  const roots = Int32Array.from(reads.map(idOf));
  return { keys, fingerprints, sets: Int32Array.from(sets), roots };
}

export function unpackReads({ keys, fingerprints, sets, roots }: PackedReads): Read[] {
  const inputs = keys.map((key, index) => ({
    key,
    fingerprint: fingerprints[index] ?? '',
    checkedAt: UNCHECKED,
  }));
  const unpacked: Read[] = [];
  const readAt = (id: number): Read => (id < 0 ? inputs[-id - 1] : unpacked[id]) as Read;
  for (let next = 0; next < sets.length;) {
    const members: Read[] = [];
    for (let left = sets[next++] ?? 0; left > 0; left--) members.push(readAt(sets[next++] ?? 0));
    unpacked.push({ members, checkedAt: UNCHECKED });
  }
  return Array.from(roots, readAt);
}
