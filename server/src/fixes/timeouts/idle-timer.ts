import type ts from 'typescript';
import type { Span } from '../../analysis/inventory';
import { withWrappers } from '../../syntax/nodes';
import type { Draft } from '../edits/draft';
import { insertBelowImports } from '../edits/statements';
import { numeral } from '../edits/style';
import { helperWithComment } from './timeout-signal';

const ENDS_SILENCE = "Ends a model's stream with an error once it has been silent for too long.";

/** Puts each stream that a `for await` reads under an idle timer. */
export function addIdleTimer(draft: Draft, reads: Span[], ms: number): void {
  for (const read of reads) {
    const { file } = read;
    // Several calls may feed one loop.
    draft.once(`idle timer ${file} ${read.start}`, () => {
      const stream = withWrappers(draft.nodeAt(read)) as ts.Expression;
      draft.insertBefore(stream, `${helperIn(draft, file)}(`);
      draft.insertAfter(stream, `, ${numeral(ms, draft.styleOf(file))})`);
    });
  }
}

function helperIn(draft: Draft, file: string): string {
  return draft.once(`idle helper ${file}`, () => {
    const existing = helperWithComment(draft.source(file), [ENDS_SILENCE]);
    if (existing) return existing;
    const name = draft.freshName(file, 'withIdleTimeout');
    const code = helperCode(
      name,
      draft.styleOf(file).isTypeScript,
      /(:|as|<) ?any\b/.test(draft.source(file).text),
    );
    insertBelowImports(draft, file, draft.styled(file, code));
    return name;
  });
}

/** The parts of a stream that is typed as `any` would become `unknown` without a default. */
function helperCode(name: string, isTypeScript: boolean, usesAny: boolean): string {
  const typed = (code: string): string => (isTypeScript ? code : '');
  return `/** ${ENDS_SILENCE} */
async function* ${name}${typed(usesAny ? '<Part = any>' : '<Part>')}(
  stream${typed(': AsyncIterable<Part> & { controller?: AbortController }')},
  ms${typed(': number')},
)${typed(': AsyncGenerator<Part>')} {
  let hasStalled = false;
  const giveUp = ()${typed(': void')} => {
    hasStalled = true;
    stream.controller?.abort();
  };
  let timer = setTimeout(giveUp, ms);
  try {
    for await (const part of stream) {
      clearTimeout(timer);
      yield part;
      timer = setTimeout(giveUp, ms);
    }
  } catch (error) {
    if (!hasStalled) throw error;
  } finally {
    clearTimeout(timer);
  }
  // The SDK may end an aborted stream as if it were complete.
  if (hasStalled) throw new Error(\`The stream was silent for \${ms} ms\`);
}`;
}
