import { findSourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';
import { getOrCreate } from '../../server/src/collections';
import type { CallSite, Frame } from '../events';

const STACK_DEPTH = 40;
const MOST_FRAMES = 6;
const PACKAGE = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** A frame of the user's, or the name of a package. Node's own frames are neither. */
type Origin = Frame | string | undefined;

const origins = new Map<string, Origin>();

export function currentSite(): CallSite {
  const frames: Frame[] = [];
  const packages = new Set<string>();
  let isIndirect = true;
  for (const entry of currentStack()) {
    const origin = originOf(entry);
    if (typeof origin === 'object') {
      isIndirect &&= entry.isAsync();
      if (frames.push(origin) === MOST_FRAMES) break;
    } else if (origin && frames.length === 0) {
      packages.delete(origin);
      packages.add(origin);
    }
  }
  return { frames, packages: [...packages].reverse(), isIndirect };
}

function currentStack(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: unknown } = {};
  // These do nothing where the built-ins are frozen.
  Reflect.set(Error, 'prepareStackTrace', (_: Error, stack: NodeJS.CallSite[]) => stack);
  Reflect.set(Error, 'stackTraceLimit', STACK_DEPTH);
  Error.captureStackTrace(holder, currentSite);
  const { stack } = holder;
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return Array.isArray(stack) ? stack : [];
}

function originOf(entry: NodeJS.CallSite): Origin {
  const script = entry.getFileName();
  if (!script || script.startsWith('node:') || script === __filename) return undefined;
  if (script.includes('node_modules/')) return getOrCreate(origins, script, () => PACKAGE.exec(script)?.[1]);
  const compiled = { file: script, line: entry.getLineNumber() ?? 1, column: entry.getColumnNumber() ?? 1 };
  return getOrCreate(origins, `${script}:${compiled.line}:${compiled.column}`, () => {
    const { file, line, column } = bySourceMap(compiled) ?? byFormatter(entry) ?? compiled;
    // A bundle holds its packages too.
    return PACKAGE.exec(file)?.[1] ?? { file: pathOf(file), line, column };
  });
}

function bySourceMap({ file, line, column }: Frame): Frame | undefined {
  const found = findSourceMap(file)?.findEntry(line - 1, column - 1);
  if (!found || !('originalSource' in found)) return undefined;
  return { file: found.originalSource, line: found.originalLine + 1, column: found.originalColumn + 1 };
}

/** A test runner compiles by itself, and offers its maps only through the formatter that it installs. */
function byFormatter(entry: NodeJS.CallSite): Frame | undefined {
  try {
    const text = String(Error.prepareStackTrace?.(new Error(), [entry]));
    const [, file, line, column] = /(?:\(|at (?:async )?)((?:file:|\/).*):(\d+):(\d+)\)?$/.exec(text) ?? [];
    return file ? { file, line: Number(line), column: Number(column) } : undefined;
  } catch {
    return undefined;
  }
}

function pathOf(source: string): string {
  if (source.startsWith('file:///')) return fileURLToPath(source);
  // Such as webpack://shop/./src/orders.ts
  return source.replace(/^[\w-]+:\/\/[^/]*\/(\(\w+\)\/)?(\.{1,2}\/)*/, '');
}
