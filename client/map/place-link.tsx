import type { ComponentChildren, JSX } from 'preact';
import type { Place } from '../../server/src/risks/risk-map';
import { editor } from './editor';

/** Opens the place in the editor. In an exported file it is plain text. */
export function PlaceLink({ at, children }: { at?: Place; children?: ComponentChildren }): JSX.Element {
  const where = at && `${at.path}:${at.line}`;
  if (!at || !editor) return <span title={where}>{children ?? where}</span>;
  return (
    <button
      class="link"
      role="link"
      title={where}
      onClick={() => editor?.postMessage({ kind: 'reveal', source: at })}
    >
      {children ?? where}
    </button>
  );
}

/** A file's name and line. Where one of the `others` has that name too, the nearest folder that differs leads. */
export function shortPlace({ path, line }: Place, others: Place[] = []): string {
  const segments = path.split('/');
  const depths = others
    .filter((other) => other.path !== path)
    .map((other) => other.path.split('/').reverse())
    .map((theirs) => segments.toReversed().findIndex((segment, depth) => segment !== theirs[depth]));
  const depth = Math.max(0, ...depths);
  if (depth > 0) return `${segments.at(-1 - depth)}/${depth > 1 ? '…/' : ''}${segments.at(-1)}:${line}`;
  return `${segments.slice(segments.at(-1)?.startsWith('index.') ? -2 : -1).join('/')}:${line}`;
}
