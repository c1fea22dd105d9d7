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

/** Enough of a place to tell two of one name apart. */
export function shortPlace({ path, line }: Place): string {
  const segments = path.split('/');
  return `${segments.slice(segments.at(-1)?.startsWith('index.') ? -2 : -1).join('/')}:${line}`;
}
