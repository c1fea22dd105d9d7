import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { parseScenario } from '../../../simulation/parse-scenario';
import type { Cascade } from '../../../simulation/study/cascade';
import { cascadeOfScenario } from '../../../simulation/study/from-scenario';
import { callAt } from '../cascade/call-at';
import { cascadeOfCall } from '../cascade/cascade-of-call';
import { kindOnDisk, readContents } from '../workspace/disk';
import { folderOf, isSourcePath, normalisePath } from '../workspace/paths';
import { openTargets, shownPath, type ReviewOptions, type Target } from './targets';
import { UsageError } from './usage-error';

interface InputOptions extends ReviewOptions {
  entry?: string;
}

/** From `FILE:LINE`, `FILE:LINE:COLUMN` or a scenario file. */
export function readCascade(target: string, options: InputOptions): Cascade {
  const { entry } = options;
  const [, path = target, line, column = '1'] = /^(.+?):(\d+)(?::(\d+))?$/.exec(target) ?? [];
  if (kindOnDisk(normalisePath(path)) !== 'file') throw new UsageError(`no such file: ${path}`);
  if (line === undefined && isSourcePath(path))
    throw new UsageError(`add the line of the call, as in ${path}:12`);
  const cascade =
    line === undefined ? fromScenarioFile(path) : fromCall(path, Number(line), Number(column), options);
  const { names } = cascade.paths;
  if (entry === undefined || names.includes(entry)) return cascade;
  throw new UsageError(`no entry point "${entry}" reaches the call; known: ${names.join(', ') || 'none'}`);
}

function fromScenarioFile(path: string): Cascade {
  const contents = readContents(normalisePath(path));
  if (contents.text === undefined) throw new UsageError(`${path} ${contents.problem ?? 'could not be read'}`);
  const { text } = contents;
  const errors: ParseError[] = [];
  const input: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return cascadeOfScenario(parseScenario(input));
  const line = text.slice(0, error.offset).split('\n').length;
  throw new UsageError(`${path}:${line}: not valid JSON (${printParseErrorCode(error.error)})`);
}

function fromCall(path: string, line: number, column: number, { entry, cache }: InputOptions): Cascade {
  const target = reviewedTarget(path, { cache });
  if (!target) throw new UsageError(`no such file: ${path}`);
  const { file, reviewer } = target;
  const call = callAt(reviewer, file, { line, column });
  const studied = call && cascadeOfCall(reviewer, call, { entry, nameFile: shownPath });
  reviewer.saveCache();
  if (studied) return studied.cascade;
  const lines = new Set(
    reviewer.review(file).inventory?.calls.map(({ at }) => reviewer.workspace.position(file, at.start).line),
  );
  const hint =
    lines.size > 0 ? `try line ${[...lines].slice(0, 10).join(', ')}` : 'Seawall finds none in this file';
  throw new UsageError(`no outbound call at ${path}:${line}; ${hint}`);
}

/** An example is skipped as a file and reviewed as a folder, and whatever `check` reports can be simulated. */
function reviewedTarget(path: string, options: ReviewOptions): Target | undefined {
  const [alone] = openTargets([path], options);
  if (!alone || alone.reviewer.workspace.role(alone.file) === 'server') return alone;
  return openTargets([folderOf(alone.file)], options).find(({ file }) => file === alone.file) ?? alone;
}
