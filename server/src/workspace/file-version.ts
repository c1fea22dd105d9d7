import { createHash } from 'node:crypto';
import ts from 'typescript';
import { countLeading } from '../collections';
import { limitPhrase, LIMITS } from '../limits';
import type { Contents } from './disk';
import type { Position } from './workspace';

const TOO_DEEP = `is nested deeper than ${limitPhrase('syntaxDepth')}`;

/** One version of a file, with what is derived from its text alone. */
export class FileVersion {
  readonly text: string | undefined;
  problem: string | undefined;
  tree: ts.SourceFile | undefined;
  private lineStarts?: number[];
  private knownHash?: string;

  constructor(
    private readonly file: string,
    contents: Contents,
  ) {
    this.text = contents.text;
    this.problem = contents.text === undefined ? contents.problem : undefined;
  }

  get hash(): string {
    return (this.knownHash ??=
      this.text === undefined ? '' : createHash('sha1').update(this.text).digest('base64'));
  }

  parse(): ts.SourceFile | undefined {
    if (this.tree || this.problem || this.text === undefined) return this.tree;
    try {
      const options = {
        languageVersion: ts.ScriptTarget.Latest,
        jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
      };
      this.tree = withParents(ts.createSourceFile(this.file, this.text, options));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.problem = TOO_DEEP;
    }
    return this.tree;
  }

  /** Lines end as they do in editors, which is not at the Unicode separators that the compiler counts. */
  position(offset: number): Position {
    const breaks = (this.text ?? '').matchAll(/\r\n?|\n/g);
    this.lineStarts ??= [0, ...Array.from(breaks, (found) => found.index + found[0].length)];
    const line = countLeading(this.lineStarts, (start) => start <= offset) - 1;
    return { line: line + 1, column: offset - (this.lineStarts[line] ?? 0) + 1 };
  }
}

function withParents(source: ts.SourceFile): ts.SourceFile {
  let parent: ts.Node = source;
  let depth = 0;
  const visit = (node: ts.Node): void => {
    const outer = ((node as { parent: ts.Node }).parent = parent);
    if (node.kind <= ts.SyntaxKind.LastToken) return;
    if (++depth > LIMITS.syntaxDepth.value) throw new RangeError(TOO_DEEP);
    parent = node;
    ts.forEachChild(node, visit);
    parent = outer;
    depth--;
  };
  ts.forEachChild(source, visit);
  return source;
}
