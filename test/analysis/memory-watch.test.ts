import { expect, test } from 'vitest';
import { MemoryWatch } from '../../server/src/analysis/files/memory-watch';

/** The files, counted from 0, before which memory is released. Each file takes 1,000 answers. */
function releases(heapShare: number, groups: string[]) {
  const watch = new MemoryWatch(() => heapShare);
  return groups.flatMap((group, index) => (watch.callsForRelease(group, index * 1000) ? index : []));
}

const filesOf = (group: string, count: number): string[] => Array(count).fill(group);

test('a half-full heap is cleared only between groups, and an emptier one never', () => {
  const groups = [...filesOf('a', 50), ...filesOf('b', 2), ...filesOf('c', 50), 'd'];
  expect(releases(0.5, groups)).toEqual([50, 102]);
  expect(releases(0.2, groups)).toEqual([]);
});

test('a group that keeps the heap full is cleared ever less often, unless it is about to run out', () => {
  expect(releases(0.8, filesOf('a', 200))).toEqual([10, 25, 48, 83, 136]);
  expect(releases(0.95, filesOf('a', 40))).toEqual([10, 20, 30]);
});
