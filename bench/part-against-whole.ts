import path from 'node:path';
import { check, differences, filesOf } from './check';
import { evenlySpaced, shareOf, type Figure, type Trial } from './measure';

/** One run of `seawall check`. */
interface Selection {
  cwd: string;
  paths: string[];
}

function isWithin(outer: string, file: string): boolean {
  return file === outer || file.startsWith(outer + path.sep);
}

function foldersAbove(file: string, root: string): string[] {
  const folder = path.dirname(file);
  return folder !== root && isWithin(root, folder) ? [...foldersAbove(folder, root), folder] : [];
}

/** Files with findings and the folders around them: alone, from inside, and several at once in three orders. */
function selectionsIn(root: string, withFindings: string[], count: number): Selection[] {
  const files = evenlySpaced(withFindings, count);
  const folders = evenlySpaced([...new Set(withFindings.flatMap((file) => foldersAbove(file, root)))], count);
  const mixed = [...folders, ...files].sort();
  const oddOnesFirst = [1, 0].flatMap((parity) => mixed.filter((_, index) => index % 2 === parity));
  return [
    ...[...files, ...folders].map((each) => ({ cwd: root, paths: [each] })),
    ...folders.map((folder) => ({ cwd: folder, paths: [folder] })),
    ...[mixed, mixed.toReversed(), oddOnesFirst, withFindings.toReversed()].map((paths) => ({
      cwd: root,
      paths,
    })),
  ];
}

/** A review of some folders and files must give just what the whole review gives for them. */
export function comparePartsWithWhole({ folder, rounds }: Trial): Figure[] {
  const whole = check(folder).findings;
  if (whole.length === 0) throw new Error(`${folder} has no findings, so there is nothing to compare.`);
  const selections = selectionsIn(folder, filesOf(whole), rounds);
  const faults = selections.flatMap(({ cwd, paths }) => {
    const given = paths.map((each) => path.relative(cwd, each) || '.');
    const expected = whole.filter(({ file }) => paths.some((each) => isWithin(each, file)));
    const lines = differences(expected, check(cwd, { paths: given }).findings);
    return lines.length > 0 ? [`In ${cwd}, check ${given.join(' ')}`, ...lines].join('\n  ') : [];
  });
  const what = `reviews of parts that agree with the whole's ${whole.length} findings`;
  return [{ ...shareOf(what, selections.length - faults.length, selections.length, { atLeast: 1 }), faults }];
}
